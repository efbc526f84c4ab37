from tests.support.newsroom import mail, model, newsroom  # noqa: F401
