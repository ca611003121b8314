import pytest
import stripe
from github import Auth, Github, UnknownObjectException
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError


def test_stripe_pays_pages_and_is_declined(world):
    api = world.services["stripe"]
    client = stripe.StripeClient(api["token"], base_addresses={"api": api["url"], "files": api["url"]}).v1
    customer = client.customers.create({"name": "Zoë", "metadata": {"plan": "team"}})
    payment = {"amount": 2000, "currency": "usd", "customer": customer.id, "confirm": True, "off_session": True}
    assert client.payment_intents.create({**payment, "payment_method": "pm_card_visa"}).status == "succeeded"
    with pytest.raises(stripe.CardError):
        client.payment_intents.create({**payment, "payment_method": "pm_card_chargeDeclined"})
    charges = client.charges.list({"customer": customer.id, "limit": 1}).auto_paging_iter()
    assert [charge.status for charge in charges] == ["failed", "succeeded"]


def test_pygithub_follows_links_from_a_branch_to_a_merge(world):
    api = world.services["github"]
    github = Github(
        base_url=api["url"], auth=Auth.Token(api["token"]), seconds_between_requests=None, seconds_between_writes=None
    )
    repository = github.get_user().create_repo("notes", auto_init=True)
    issue = repository.create_issue("Write it down")
    repository.create_git_ref("refs/heads/note", repository.get_branch("main").commit.sha)
    repository.create_file("note.txt", "Add a note", "Hello\n", branch="note")
    pull = repository.create_pull(base="main", head="note", title="Add a note", body=f"Closes #{issue.number}")
    assert [file.filename for file in pull.get_files()] == ["note.txt"]
    assert pull.merge().merged
    assert repository.get_contents("note.txt").decoded_content == b"Hello\n"
    assert repository.get_issue(issue.number).state == "closed"
    with pytest.raises(UnknownObjectException):
        repository.get_issue(99)


def test_slack_sdk_posts_uploads_and_pages(world):
    api = world.services["slack"]
    slack = WebClient(api["token"], base_url=api["url"] + "/api/")
    channel = slack.conversations_create(name="releases")["channel"]["id"]
    blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "*Out* now"}}]
    parent = slack.chat_postMessage(channel=channel, text="Out now", blocks=blocks)["ts"]
    slack.files_upload_v2(channel=channel, thread_ts=parent, filename="notes.txt", content="Fixes")
    thread = [message for page in slack.conversations_replies(channel=channel, ts=parent) for message in page["messages"]]
    assert [thread[0]["text"], thread[1]["files"][0]["name"]] == ["Out now", "notes.txt"]
    assert "releases" in [each["name"] for page in slack.conversations_list(limit=2) for each in page["channels"]]
    with pytest.raises(SlackApiError, match="channel_not_found"):
        slack.chat_postMessage(channel="C0000000000", text="Lost")
