"""Messages in Jinja templates."""

import jinja2
from markupsafe import Markup

from audit.messages.composing import listed, sentence
from audit.messages.formats import percent, short
from audit.messages.languages import language
from audit.messages.message import Message, Plural, words


def add_messages(environment: jinja2.Environment) -> None:
    """Give templates `t` and `tn`, which mirror `Message` and `Plural`. A printed message becomes words."""
    environment.finalize = lambda value: words(value) if isinstance(value, Message) else value
    environment.globals |= {
        "t": lambda code, english, /, **values: _markup(Message(code, english, **values)),
        "tn": lambda code, one, many, /, **values: _markup(Plural(code, one, many, **values)),
        "language": language,
    }
    environment.filters |= {
        "words": words,
        "sentence": sentence,
        "listed": listed,
        "percent": percent,
        "short": lambda text, *most: short(words(text), *most),
    }


def _markup(message: Message) -> Markup:
    """The template is ours and may hold tags. The values are escaped."""
    return Markup(message.template(language())).format_map(message.fillings(language()))
