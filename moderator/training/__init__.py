"""Making the weights that ship in models/."""
