"""What goes to Weights & Biases."""

from pydantic import Field

from iikae.config.base import Block


class WandbParams(Block):
    enabled: bool = True
    """Log to W&B: always under `wandb/`, and to the server too when you are logged in."""
    project: str = Field("iikae", pattern=r"^[^/\\#?%:]+$", max_length=128)
    """The W&B project."""
    entity: str | None = Field(None, pattern=r"^[\w.-]+$")
    """The W&B team or user. By default, your own default."""
    send_text: bool = False
    """Also send class names, example texts and edits, all parameters and the HTML report."""
    send_model: bool = False
    """Also send the saved classifier, which holds words of the corpus, as an artifact."""
