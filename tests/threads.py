"""Threads marked up as well-known sites do it, for the tests and benchmarks of voices. The markup is model-written."""

import re
from collections.abc import Callable, Sequence
from html import escape


def _body(text: str) -> str:
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))


def _nested(texts: Sequence[str], post: Callable[[int, str, str], str]) -> str:
    """In threes: a comment, its reply, and a reply to that."""
    tops = []
    for top in range(0, len(texts), 3):
        replies = ""
        for number in reversed(range(top, min(top + 3, len(texts)))):
            replies = post(number, texts[number], replies)
        tops.append(replies)
    return "".join(tops)


def hacker_news(texts: Sequence[str]) -> str:
    rows = "".join(
        f"""<tr class="athing comtr" id="{number}"><td><table><tr><td class="ind"><img width="40"></td>
        <td class="default"><div><span class="comhead"><a href="user?id=w{number}" class="hnuser">w{number}</a>
        <span class="age"><a href="item?id={number}">{number + 2} hours ago</a></span></span></div><br>
        <div class="comment"><div class="commtext c00">{escape(text).replace(chr(10) * 2, "<p>")}</div>
        <div class="reply"><p><font size="1"><u><a href="reply">reply</a></u></font></div></div></td></tr></table>"""
        for number, text in enumerate(texts)
    )
    return f'<center><table><tr><td><table class="comment-tree">{rows}</table></td></tr></table></center>'


def reddit(texts: Sequence[str]) -> str:
    def post(number: int, text: str, replies: str) -> str:
        return f"""<shreddit-comment author="w{number}"><div slot="commentMeta"><a href="/user/w{number}/">w{number}</a>
        <faceplate-timeago><time>3h ago</time></faceplate-timeago></div><div slot="comment">{_body(text)}</div>
        <div slot="actionRow"><button>Reply</button></div>{replies}</shreddit-comment>"""

    return f"<shreddit-comment-tree>{_nested(texts, post)}</shreddit-comment-tree>"


def discourse(texts: Sequence[str]) -> str:
    return "".join(
        f"""<div class="topic-post clearfix"><article id="post_{number}" class="boxed"><div class="row">
        <div class="topic-meta-data"><span class="first username"><a href="/u/w{number}">w{number}</a></span>
        <a class="post-date" href="/t/1/{number}"><span>Mar 3</span></a></div><div class="cooked">{_body(text)}</div>
        </div></article></div>"""
        for number, text in enumerate(texts)
    )


def wordpress(texts: Sequence[str]) -> str:
    def post(number: int, text: str, replies: str) -> str:
        return f"""<li id="comment-{number}" class="comment depth-1"><article class="comment-body">
        <footer class="comment-meta"><div class="comment-author vcard"><b class="fn">Writer {number}</b> says:</div>
        <div class="comment-metadata"><time>March 3, 2021 at 9:12 am</time></div></footer>
        <div class="comment-content">{_body(text)}</div></article><ol class="children">{replies}</ol></li>"""

    return f'<div id="comments"><ol class="comment-list">{_nested(texts, post)}</ol></div>'


def stack_exchange(texts: Sequence[str]) -> str:
    """Answers, each with up to two comments. The bylines come last."""

    def comment(number: int) -> str:
        return f"""<li class="comment"><div class="comment-text"><span class="comment-copy">{escape(texts[number])}
        </span> – <a href="/users/{number}" class="comment-user">w{number}</a> <span>Mar 3, 2021 at 9:12</span></div>"""

    return "".join(
        f"""<div class="answer" itemprop="suggestedAnswer" itemscope itemtype="https://schema.org/Answer">
        <div class="votecell">12</div><div class="s-prose" itemprop="text">{_body(texts[number])}</div>
        <div class="user-info"><div>answered Mar 3, 2021</div><div><a href="/users/{number}">w{number}</a></div></div>
        <ul class="comments-list">{"".join(map(comment, range(number + 1, min(number + 3, len(texts)))))}</ul></div>"""
        for number in range(0, len(texts), 3)
    )


def old_forum(texts: Sequence[str]) -> str:
    """No element holds a post."""
    rows = "".join(
        f"<tr><td><b>Writer</b> on 03-14-2004, 09:{number % 60:02}<tr><td>{_body(text)}"
        for number, text in enumerate(texts)
    )
    return f"<table>{rows}</table>"


def without_meaning(markup: str) -> str:
    """As a site's build tools leave it: plain boxes, scrambled classes, and links that say nothing."""
    markup = re.sub(r"<(/?)(?:article|footer|shreddit-[\w-]+)", r"<\1div", markup)
    markup = re.sub(r"<(/?)(?:time|faceplate-timeago)", r"<\1span", markup)
    markup = re.sub(r' item\w+(?:="[^"]*")?', "", markup)
    markup = re.sub(r'href="[^"]*"', 'href="#"', markup)
    return re.sub(r'class="([^"]*)"', lambda found: f'class="{found[1][::-1]}"', markup)


SITES: dict[str, Callable[[Sequence[str]], str]] = {
    "Hacker News": hacker_news,
    "Reddit": reddit,
    "Discourse": discourse,
    "WordPress": wordpress,
    "Stack Exchange": stack_exchange,
    "old forum": old_forum,
}
