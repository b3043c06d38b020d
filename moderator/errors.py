"""The one exception that users are meant to see."""


class UserError(Exception):
    """A failure that the user can put right. Its message is one sentence, shown with no traceback."""
