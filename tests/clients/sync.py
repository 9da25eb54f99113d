"""Syncs through a published client library of each protocol, and prints what each one saw.

Usage: sync.py SERVER TOKEN, for an owner with the unread entries One and Two in the folder News.
"""

import json
import sys

import google_reader  # type: ignore[import-untyped]
from freshrss_api import FreshRSSAPI  # type: ignore[import-untyped]


def by_google_reader(server: str, token: str) -> dict[str, list[str]]:
    """Reads everything, then marks One as read and labels it."""
    client = google_reader.Client(server)
    auth = client.login("owner", token)
    csrf = client.get_token(auth)
    unread = client.get_stream_items_ids(
        auth,
        google_reader.STREAM_READING_LIST,
        exclude_target=google_reader.STREAM_READ,
    )
    ids = [ref.id for ref in unread.item_refs]
    items = client.get_stream_items_contents(auth, csrf, ids).items
    first = [item.id for item in items if item.title == "One"]
    tags = [google_reader.STREAM_READ, google_reader.get_label_id("Later")]
    client.edit_tags(auth, csrf, first, add_tags=tags)
    return {
        "feeds": [feed.title for feed in client.list_subscriptions(auth)],
        "unread": [item.title for item in items],
        "tags": [tag.label for tag in client.list_tags(auth) if tag.label],
    }


def by_fever(server: str, token: str) -> dict[str, list[str]]:
    """Saves what is unread."""
    client = FreshRSSAPI(server, "owner", token)
    unread = client.get_unreads()
    for item in unread:
        client.set_mark("saved", item.id)
    return {
        "feeds": [feed["title"] for feed in client.get_feeds()["feeds"]],
        "groups": [group["title"] for group in client.get_groups()["groups"]],
        "unread": [item.title for item in unread],
        "saved": [item.title for item in client.get_saved()],
    }


if __name__ == "__main__":
    server, token = sys.argv[1:]
    print(json.dumps([by_google_reader(server, token), by_fever(server, token)]))
