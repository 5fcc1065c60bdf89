"""How a model is reached and how much a question may spend, from the environment."""

from pathlib import Path
from urllib.parse import urlsplit

from pydantic import AliasChoices, Field, SecretStr, field_validator

from whyso.environment import FromEnvironment

OPENAI_URL = "https://api.openai.com/v1"
_DAY = 86_400


class ModelSettings(FromEnvironment):
    """docs/models.md describes each of these."""

    # A secret, because some gateways take their key in the URL. LangChain's users know the second name.
    base_url: SecretStr = Field(
        default=SecretStr(OPENAI_URL), validation_alias=AliasChoices("OPENAI_BASE_URL", "OPENAI_API_BASE")
    )
    api_key: SecretStr = Field(default=SecretStr(""), validation_alias="OPENAI_API_KEY")
    temperature: float | None = Field(default=None, ge=0, le=2)
    reply_tokens: int = Field(default=8192, ge=1)
    completion: bool = False
    call_seconds: float = Field(default=180, gt=0, le=_DAY)
    retries: int = Field(default=3, ge=0, le=20)
    concurrent_calls: int = Field(default=16, ge=1, le=1000)
    question_seconds: float = Field(default=600, gt=0, le=_DAY)
    question_calls: int = Field(default=250, ge=1)
    question_tokens: int = Field(default=500_000, ge=1)
    cache: bool = False
    home: Path = Path("~/.whyso")

    def in_force(self, temperature: float, tokens: int | None = None) -> tuple[float, int]:
        """A method's temperature and token limit, or the user's where they are set."""
        if tokens is None or "reply_tokens" in self.model_fields_set:
            tokens = self.reply_tokens
        return float(temperature if self.temperature is None else self.temperature), tokens

    @field_validator("base_url")
    @classmethod
    def _web_address(cls, secret: SecretStr) -> SecretStr:
        text = secret.get_secret_value().strip()
        try:
            url = urlsplit(text)
            usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            usable = False
        if not usable or not text.isprintable() or " " in text:
            raise ValueError("It should be a URL such as http://localhost:11434/v1")
        return SecretStr(text)

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr) -> SecretStr:
        text = secret.get_secret_value().strip()
        if not (text.isascii() and text.isprintable()):
            raise ValueError("It holds a line break or a character outside ASCII")
        return SecretStr(text)
