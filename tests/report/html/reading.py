"""A small text with cases, and the steps of a reader on its page."""

import pytest

WIDTHS = pytest.mark.parametrize("width", [1280, 375], ids=["desktop", "phone"])
NOUNS = [("lamp", "Die Lampe", "Sie"), ("dog", "Der Hund", "Er"), ("house", "Das Haus", "Es")]


def document(number, pronoun=None, you="Ihnen"):
    """Return the source and a translation. Only the last line addresses the reader again."""
    noun, translation, right = NOUNS[number % 3]
    lines = {
        f"The {noun} is here.": f"{translation} ist hier.",
        f"It is {number} years old.": f"{pronoun or right} ist {number} Jahre alt.",
        "I thank you.": "Ich danke Ihnen.",
        f"I’ll help you at {number}.": f"🙂 Natürlich helfe ich {you} um {number}.",
    }
    return [*lines], [*lines.values()]


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def lines(tab):
    return [int(place.split()[1]) for place in texts(tab, ".place")]


def status(tab):
    return texts(tab, ".pager span")[0]


def follow(tab, link):
    """The page answers a new address a moment after the click."""
    link.click()
    tab.wait_for_selector("#sentence-list:focus", state="attached")


def count(tab, table, column, system):
    return tab.locator(f"#{table}").get_by_title(f"The lines of {system}, {column}", exact=True)
