"""The starter corpus's sources: files in public GitHub repositories, each pinned by a commit."""

from dataclasses import dataclass
from typing import NamedTuple

from ghostlight.fitting import starter_formats as formats


class File(NamedTuple):
    commit: str
    path: str
    generator: str | None = None
    """The model that wrote its generated texts."""


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    domain: str
    read: formats.Reader
    maker: str
    licence: str
    """As the repository states it."""
    repository: str
    files: list[File]


SOURCES = [
    Source(
        name="pubmedqa_abstracts",
        domain="academic",
        read=formats.pubmed_abstracts,
        maker="PubMedQA, from the authors of PubMed abstracts",
        licence="MIT",
        repository="pubmedqa/pubmedqa",
        files=[File("1f00b98d5cc626844bf8c4ca513b6e62c40071ec", "data/ori_pqal.json")],
    ),
    Source(
        name="topical_chat_wikipedia",
        domain="wiki",
        read=formats.wikipedia_leads,
        maker="Wikipedia editors, through Topical-Chat",
        licence="CC BY-SA 3.0",
        repository="alexa/Topical-Chat",
        files=[File("bc2107056178cec64ee17692c55da36bc6b28e6f", "src/wiki/wiki.json")],
    ),
    Source(
        name="panza_mail",
        domain="email",
        read=formats.personal_mail,
        maker="Three anonymised authors, through IST-DASLab",
        licence="Apache-2.0",
        repository="IST-DASLab/PanzaMail",
        files=[
            File("cfa6510b2f3cae669cac76ece11188fbbf195e8d", "data/david_anonymous_clean.jsonl"),
            File("26994a38ed8205156e580c22b24ef62fa18aae0c", "data/isabel_anonymous_clean.jsonl"),
            File("fc33cc0d52c3517d7ee151320c266439c182a4e3", "data/marcus_anonymous_clean.jsonl"),
        ],
    ),
    Source(
        name="litbank_novels",
        domain="fiction",
        read=formats.novel,
        maker="Jean Webster, Sarah Orne Jewett, Charlotte Perkins Gilman and H. G. Wells, through LitBank",
        licence="public domain; LitBank is CC BY 4.0",
        repository="dbamman/litbank",
        files=[
            File("31fd441acdc487cc9ad59102f7c76c60b86951e7", f"original/{book}.txt")
            for book in ("238_dear_enemy", "367_country_of_the_pointed_firs", "32_herland", "36_the_war_of_the_worlds")
        ],
    ),
    Source(
        name="english_web_treebank",
        domain="other",
        read=formats.treebank,
        maker="The contributors to the UD English Web Treebank",
        licence="CC BY-SA 4.0",
        repository="UniversalDependencies/UD_English-EWT",
        files=[File("0a3daad98041110d9c2cee5b2140949238bf0c1e", "en_ewt-ud-train.conllu")],
    ),
    Source(
        name="glimpse_news",
        domain="news",
        read=formats.continuations,
        maker="Guangsheng Bao and co-authors (Glimpse), with articles from XSum",
        licence="MIT",
        repository="baoguangsheng/glimpse",
        files=[
            File("62b0766f8b46fffd0ad28dc22344eee72ef65b1b", f"exp_main/data/xsum_{model}.raw_data.json", model)
            for model in ("claude-3-opus-20240229", "gemini-1.5-pro")
        ],
    ),
    Source(
        name="maide_up_reviews",
        domain="review",
        read=formats.hotel_reviews,
        maker="Oana Ignat and co-authors (MAiDE-up)",
        licence="MIT",
        repository="MichiganNLP/multilingual_reviews_deception",
        files=[
            File("e66f8d998338c198ba04b3805b1f7bbd31766b21", f"data/{path}.csv", "gpt-4")
            for path in ("real_reviews/real_English", "generated_reviews/generated_English_reviews")
        ],
    ),
    Source(
        name="inspaired_posts",
        domain="social",
        read=formats.reddit_posts,
        maker="Ignat, Lakshmy and Mihalcea (InspAIred), with posts from Reddit",
        licence="MIT",
        repository="MichiganNLP/cross_inspiration",
        files=[File("836a68762fda82b77603fe8579fc542615735d52", "data/all_data.csv", "gpt-4")],
    ),
    Source(
        name="slop_score_writing",
        domain="other",
        read=formats.prompted_writing,
        maker="Sam Paech (Slop Score)",
        licence="MIT",
        repository="sam-paech/slop-score",
        files=[
            File("7db0a462cd5249c12cd94c3acf7d9d471e4bb35d", "results/qwen3-4b.json", "qwen3-4b"),
            File("66289626ed75fbb29d72078c91f6842ac9dd5470", "results/openrouter_polaris-alpha.json", "polaris-alpha"),
        ],
    ),
    Source(
        name="biscope_essays",
        domain="essay",
        read=formats.essays,
        maker="Hanxi Guo, Siyuan Cheng and co-authors (BiScope)",
        licence="CC BY-SA 4.0",
        repository="MarkGHX/BiScope",
        files=[
            File("281315a2450d4a838ca8a99dd52f2bcc22f7aea5", f"Dataset/Essay/Essay_{model}.json", model)
            for model in ("claude-3-opus", "gemini-1.0-pro", "gpt-4-turbo-preview")
        ],
    ),
    Source(
        name="reference_letters",
        domain="email",
        read=formats.reference_letters,
        maker="UCLA NLP",
        licence="MIT",
        repository="uclanlp/biases-llm-reference-letters",
        files=[
            File(
                "748e920534fc56a62354da7bd212d6c22bc10234",
                "generated_letters/chatgpt/cbg/df_f_chefs_2_para_w_chatgpt.csv",
                "gpt-3.5-turbo",
            )
        ],
    ),
    Source(
        name="workplace_mail",
        domain="email",
        read=formats.workplace_mail,
        maker="Ilknur Icke",
        licence="MIT",
        repository="symbiont-ai/polaris_gender_bias_in_workplace_emails_study",
        files=[
            File("d5c21216042a46860c396d497ab475045725c666", "data/raw/emails_gpt52.json", "gpt-5.2"),
            File("d5c21216042a46860c396d497ab475045725c666", "data/raw/emails_gemini.json", "gemini"),
        ],
    ),
]
