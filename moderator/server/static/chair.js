// The chair's dashboard. Each panel watches the parts of the state that it draws.

import { connect } from "./connection.js";
import "./agenda.js";
import "./ask.js";
import "./call.js";
import "./header.js";
import "./health.js";
import "./minutes.js";
import "./now.js";
import "./parking.js";
import "./speakers.js";
import "./timeline.js";

connect();
