"""Everything that Carnet takes from detect-secrets: the patterns inside thirteen of its plugins.

Its other plugins flag prose or take more than linear time, and its scanners obey comments in the text.
We read each plugin's `denylist` because `analyze_string` gives no position, and for GitHub and GitLab only
the prefix: allowing that value would allow every such token.

tests/gate/test_library_patches.py fails if an upgrade breaks this.
"""

import logging
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any

_SHOW_WARNING = warnings.showwarning


@contextmanager
def _deferring(name: str) -> Iterator[None]:
    """In the block, `import name` gives a stand-in, which imports the real module when it is first used."""
    stand_in = ModuleType(name)

    def remove() -> None:
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]

    def from_real_module(attribute: str) -> Any:
        remove()
        return getattr(import_module(name), attribute)

    vars(stand_in)["__getattr__"] = from_real_module
    sys.modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        remove()


# The plugins need `requests` only to try a key online, and it is most of their time to import.
with _deferring("requests"):
    from detect_secrets.plugins.aws import AWSKeyDetector
    from detect_secrets.plugins.azure_storage_key import AzureStorageKeyDetector
    from detect_secrets.plugins.discord import DiscordBotTokenDetector
    from detect_secrets.plugins.github_token import GitHubTokenDetector
    from detect_secrets.plugins.gitlab_token import GitLabTokenDetector
    from detect_secrets.plugins.mailchimp import MailchimpDetector
    from detect_secrets.plugins.pypi_token import PypiTokenDetector
    from detect_secrets.plugins.sendgrid import SendGridDetector
    from detect_secrets.plugins.slack import SlackDetector
    from detect_secrets.plugins.square_oauth import SquareOAuthDetector
    from detect_secrets.plugins.stripe import StripeDetector
    from detect_secrets.plugins.telegram_token import TelegramBotTokenDetector
    from detect_secrets.plugins.twilio import TwilioKeyDetector

# Importing it sends all of the program's warnings to a logger that prints nothing.
if warnings.showwarning is not _SHOW_WARNING:
    logging.captureWarnings(False)

_PLUGINS = {
    "AWS access key": AWSKeyDetector(),
    "Azure storage key": AzureStorageKeyDetector(),
    "Discord bot token": DiscordBotTokenDetector(),
    "GitHub token": GitHubTokenDetector(),
    "GitLab token": GitLabTokenDetector(),
    "Mailchimp key": MailchimpDetector(),
    "PyPI token": PypiTokenDetector(),
    "SendGrid key": SendGridDetector(),
    "Slack token": SlackDetector(),
    "Square secret": SquareOAuthDetector(),
    "Stripe key": StripeDetector(),
    "Telegram bot token": TelegramBotTokenDetector(),
    "Twilio key": TwilioKeyDetector(),
}
_REST_OF_TOKEN = re.compile(r"[A-Za-z0-9_-]*")


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and rule of each match."""
    for rule, plugin in _PLUGINS.items():
        for pattern in plugin.denylist:
            end = 0
            while match := pattern.search(text, end):
                start, end = match.span()
                if rule == "AWS access key" and match.lastindex:
                    start, end = match.span(1)  # The rest of this match is the name of a variable.
                elif rest := _REST_OF_TOKEN.match(text, end):
                    end = rest.end()  # Several patterns stop short of the end of today's longer tokens.
                yield start, end, rule
