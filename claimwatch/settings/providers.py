"""The model providers that claimwatch knows, and which model names can read text."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from claimwatch.settings.strict import unknown

LOCAL = "local"
GEMINI = "gemini"
DEFAULT_GEMINI = "gemini:gemini-3.8-flash"

_NOT_FOR_TEXT = re.compile(
    r"(?:^|[^a-z])(embed(?:dings?)?|rerank(?:er)?|tts|whisper|transcribe|audio|live|realtime|image|imagen|veo|dall-e"
    r"|ocr|moderation|guard)(?:$|[^a-z])"
)


@dataclass(frozen=True)
class Provider:
    base_url: str | None
    """None where the user must give one."""
    keys: tuple[str, ...] = ()
    """Environment variables, of which the first that is set is used. None of them means that no key is needed."""
    prices: str | None = None
    """Its name in genai-prices."""
    schema: Literal["json_schema", "json_object", "prompt"] = "json_schema"
    tools: bool = True
    context_tokens: int = 32_000
    """What one request and its reply are held to, whatever the model could take."""
    cheap_model: str | None = None


PROVIDERS = {
    GEMINI: Provider(
        "https://generativelanguage.googleapis.com",
        ("GOOGLE_GENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "google",
        context_tokens=64_000,
        cheap_model="gemini-3.5-flash-lite",
    ),
    "openai": Provider("https://api.openai.com/v1", ("OPENAI_API_KEY",), "openai", context_tokens=64_000),
    "anthropic": Provider("https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",), "anthropic", "prompt"),
    "groq": Provider("https://api.groq.com/openai/v1", ("GROQ_API_KEY",), "groq"),
    "openrouter": Provider("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), "openrouter"),
    "deepseek": Provider("https://api.deepseek.com", ("DEEPSEEK_API_KEY",), "deepseek", "json_object"),
    "cerebras": Provider("https://api.cerebras.ai/v1", ("CEREBRAS_API_KEY",), "cerebras"),
    "sambanova": Provider("https://api.sambanova.ai/v1", ("SAMBANOVA_API_KEY",)),
    "together": Provider("https://api.together.xyz/v1", ("TOGETHER_API_KEY",), "together"),
    "fireworks": Provider("https://api.fireworks.ai/inference/v1", ("FIREWORKS_API_KEY",), "fireworks"),
    "xai": Provider("https://api.x.ai/v1", ("XAI_API_KEY",), "x-ai"),
    "huggingface": Provider("https://router.huggingface.co/v1", ("HF_TOKEN",)),
    "mistral": Provider("https://api.mistral.ai/v1", ("MISTRAL_API_KEY",), "mistral"),
    "cloudflare": Provider(None, ("CLOUDFLARE_API_TOKEN",), "cloudflare"),
    # Whether a server of one's own can call tools depends on the model loaded, and some ignore them silently.
    "ollama": Provider("http://localhost:11434/v1", tools=False, context_tokens=4096),
    "llamacpp": Provider("http://127.0.0.1:8080/v1", tools=False, context_tokens=4096),
    "lmstudio": Provider("http://localhost:1234/v1", tools=False, context_tokens=4096),
    "vllm": Provider("http://localhost:8000/v1", tools=False, context_tokens=8192),
    "custom": Provider(None, tools=False, context_tokens=8192),
}


def checked_model(name: str) -> str:
    """`local` or `provider:model`, or a ValueError. Unlisted models pass: new ones appear every month."""
    if name == LOCAL:
        return name
    provider, colon, model = name.partition(":")
    if not colon:
        guess = f"{GEMINI}:{name}" if name.startswith("gemini-") else _nearest(name, [LOCAL, DEFAULT_GEMINI])
        hint = f"; did you mean '{guess}'?" if guess else ""
        raise ValueError(f"'{name}' is neither 'local' nor provider:model{hint}")
    if provider not in PROVIDERS:
        raise ValueError(unknown("provider", provider, PROVIDERS))
    if not re.fullmatch(r"[^\s?#]+", model):
        raise ValueError(f"'{name}' needs a model's name after the colon, without spaces")
    if purpose := _NOT_FOR_TEXT.search(model.lower()):
        guess = _nearest(_NOT_FOR_TEXT.sub("", model.lower()), _text_models(PROVIDERS[provider]))
        hint = f"did you mean '{provider}:{guess}'?" if guess else "choose a chat model"
        raise ValueError(f"'{name}' is made for another job ({purpose[1]}) and cannot read evidence; {hint}")
    return name


def _nearest(name: str, choices: list[str]) -> str | None:
    return next(iter(get_close_matches(name.lower(), choices, n=1)), None)


def _text_models(provider: Provider) -> list[str]:
    from genai_prices.data_snapshot import get_snapshot

    listed = (model.id for each in get_snapshot().providers if each.id == provider.prices for model in each.models)
    return [name for name in listed if not _NOT_FOR_TEXT.search(name)]
