"""The sandbox's limits, from the environment."""

from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import SettingsConfigDict

from whyso.environment import FromEnvironment

MEGABYTE = 2**20


class SandboxSettings(FromEnvironment):
    """docs/sandbox.md describes each of these."""

    model_config = SettingsConfigDict(env_prefix="WHYSO_SANDBOX_")

    seconds: float = Field(default=30, gt=0, le=86_400)
    # The warm worker itself takes about half of the least.
    memory_mb: int = Field(default=1024, ge=512, le=2**20)
    processes: int = Field(default=64, ge=2, le=32_768)
    scratch_mb: int = Field(default=64, ge=1)
    output_bytes: int = Field(default=65_536, ge=1024, le=16 * MEGABYTE)
    containers: int = Field(default=2, ge=1, le=256)
    reuse: bool = True
    runtime: str | None = None
    base_image: str | None = None
    build_network: str | None = None

    @property
    def input_bytes(self) -> int:
        """The most that a program and its files may take."""
        return self.scratch_mb * MEGABYTE // 2

    @field_validator("scratch_mb")
    @classmethod
    def _fits_in_memory(cls, scratch: int, info: ValidationInfo) -> int:
        if 4 * scratch > info.data.get("memory_mb", 4 * scratch):
            raise ValueError("Scratch files are kept in memory, so it can be a quarter of WHYSO_SANDBOX_MEMORY_MB")
        return scratch
