"""The words that count as pronouns, in lower case."""

from __future__ import annotations

from anaphor.core.errors import AnaphorError
from anaphor.core.languages import base_language

# Wong et al. (2020), Table 10. They took the English set from Jwalapuram et al. (2019).
_PUBLISHED = {
    "en": """i me my mine myself we us our ours ourselves you your yours yourself yourselves he his
        him himself she her hers herself it its itself they them their themselves that this these
        those what whatever which whichever who whoever whom whose""",
    "de": """ich du er sie es wir mich dich sich ihn uns euch mir dir ihm ihr ihre ihrer ihnen
        meiner mein meine deiner dein seiner sein seine unser unsere euer euere denen dessen deren
        meinen meinem deinen deinem deines unserer unseren unseres unserem ihrem ihres seinen
        seinem seines""",
    "pt": """eu nós tu você vocês ele ela eles elas me te nos vos o lo no a la na lhe se os los as
        las nas lhes mim ti si meu teu seu nosso vosso minha tua sua nossa vossa meus teus seus
        nossos vossos minhas tuas suas nossas vossas dele dela deles delas quem que qual quais
        cujo cujos cuja cujas onde""",
}
# Like the published Portuguese set, these hold object pronouns that are spelt like articles.
_MODEL_WRITTEN = {
    "es": """yo tú él ella ello usted nosotros nosotras vosotros vosotras ellos ellas ustedes me te
        se nos os lo la los las le les mí ti conmigo contigo consigo mi mis tu tus su sus nuestro
        nuestra nuestros nuestras vuestro vuestra vuestros vuestras mío mía míos mías tuyo tuya
        tuyos tuyas suyo suya suyos suyas que quien quienes cual cuales cuyo cuya cuyos cuyas""",
    "fr": """je j tu il elle on nous vous ils elles me m te t se s le la l les lui leur moi toi soi
        eux y ce c ça cela ceci celui celle ceux celles mon ma mes ton ta tes son sa ses notre nos
        votre vos leurs qui que qu dont lequel laquelle lesquels lesquelles""",
    "ru": """я меня мне мной ты тебя тебе тобой он его него ему нему им ним нём нем она её ее неё
        нее ей ней ею оно мы нас нам нами вы вас вам вами они их них ими ними себя себе собой мой
        моя моё мое мои твой твоя твоё твое твои наш наша наше наши ваш ваша ваше ваши свой своя
        своё свое свои этот эта это эти кто который которая которое которые""",
}
PRONOUNS = {lang: tuple(words.split()) for lang, words in (_PUBLISHED | _MODEL_WRITTEN).items()}


def pronouns_of(lang: str) -> frozenset[str]:
    if reason := why_no_set(lang):
        raise AnaphorError(reason, f"Score text in one of: {', '.join(PRONOUNS)}")
    return frozenset(PRONOUNS[base_language(lang)])


def why_no_set(lang: str) -> str | None:
    return None if base_language(lang) in PRONOUNS else f"there is no set of pronouns for '{lang}'"


def origin_of_set(lang: str) -> str:
    return "wong-2020" if base_language(lang) in _PUBLISHED else "model-written"
