"""The one error that users are meant to see."""


class InputError(ValueError):
    """A mistake in a user's file, parameter or set-up. The message names the cause and the fix."""
