"""Every endpoint of the API: the least role that it takes, and a call that works."""

import pkgutil
from importlib import import_module
from pathlib import Path

from api.schema import document
from corpus.models import AnnotationFile, Hold, Segment
from review.requests.deciding import scope_digest

ANYONE, SIGNED_IN, VIEWER, REVIEWER, STEWARD, ITS_ADMIN, OWNER, NOBODY_ELSE = range(-1, 7)


def modules_named(prefix):
    """A subject may list its routes in a module of its own, beside this one."""
    names = [one.name for one in pkgutil.iter_modules([str(Path(__file__).parent)])]
    return [import_module(f"tests.builders.{name}") for name in names if name.startswith(prefix)]


# The least that each takes. One that is missing here fails the tests.
LEAST = {
    ANYONE: "get_welcome get_statistics get_table list_families list_languages",
    SIGNED_IN: """
        get_me list_tokens list_archives get_archive list_builds list_collections list_recordings
        list_tiers list_releases list_segments list_sessions list_speakers get_queues list_waiting
        list_questions list_first_opinions list_disagreements claim_next undo""",
    VIEWER: """
        get_collection get_language list_words list_characters get_recording get_session
        list_recording_decisions get_speaker list_speaker_recordings get_audio get_peaks get_turns
        get_turns_file get_corrected_file list_checks list_audits get_tier_item get_segment_item
        get_pairing_item get_version_item get_quality_item get_language_item get_rights
        list_rights_changes list_text_rules try_text_rules""",
    REVIEWER: """
        answer_tier answer_segment answer_pairing answer_version answer_quality answer_language
        skip_item ask_about_item find_turns send_to_review""",
    STEWARD: """
        set_double_review list_roles revoke_role list_invitations invite withdraw_invitation
        set_check start_audit list_metadata correct_metadata change_rights set_text_rules
        preview_recipe build_recipe list_requests enter_request set_email get_request
        reply_to_request mark_request_read replace_request_link hand_back_request list_scopes
        widen_request confirm_hold narrow_request preview_removal uphold_request decline_request
        list_removals get_removal tell_downloaders list_listening_links make_listening_link
        revoke_listening_link get_catalogue set_catalogue""",
    ITS_ADMIN: "set_public_statistics",
    OWNER: """
        list_file_problems start_build get_build stop_build pause_build resume_build retry_build
        get_jobs list_terms map_term list_models save_model delete_model get_release accept_terms
        list_release_decisions list_acceptances list_download_links make_download_link
        withdraw_download_link route_request""",
    NOBODY_ELSE: "revoke_token",
}
LEAST_FOR = {name: rank for rank, names in LEAST.items() for name in names.split()}
for _module in modules_named("endpoints_"):
    LEAST_FOR |= _module.LEAST_FOR

# These work on whatever is the caller's, which may be nothing.
ON_THEIR_OWN = {"send_to_review", "list_metadata", "list_requests", "enter_request", "set_email"}
ON_THEIR_OWN |= {"list_scopes", "list_removals", "list_listening_links"}
# There are no turns, no answer and no mail server, and the request has a hold.
REFUSED = {"get_turns_file", "undo", "tell_downloaders", "hand_back_request"}
# There is too little text to train on, no draft and no unlabelled clip.
REFUSED |= {"start_drafting", "get_drafts_file", "start_trial"}
# The release was not made for synthesis, and the upload is no ZIP file.
REFUSED |= {"start_synthesiser", "upload_speech"}


def calls_on(places):
    """By operation: its method, path, the values in that, body and query."""
    private = {"private": True, "collections": ["hidden"]}
    ready = Segment.objects.filter(recording=places.ids["recordings"], reason="ready")

    def answer(queue, **body):
        return {"seen": places.seen[queue], **body}

    bodies = {
        "answer_tier": answer("tiers", verdict="accept"),
        "answer_segment": answer("segments", verdict="reject"),
        "answer_pairing": answer("pairings", recording=""),
        "answer_version": answer(
            "versions", version=AnnotationFile.objects.get(file__path__contains="_v2").key
        ),
        "answer_quality": answer("quality", verdict="reject"),
        "answer_language": answer("languages", code="ain"),
        "ask_about_item": {"comment": "Whose voice?"},
        "claim_next": {},
        "send_to_review": {"segment_ids": [ready.first().pk]},
        "set_double_review": {"is_on": True},
        "set_public_statistics": {"is_on": True},
        "invite": {"role": "viewer"},
        "set_check": {"is_dismissed": True},
        "start_audit": {"queue": "segments", "size": 1},
        "correct_metadata": {"recording_ids": [ready[0].recording_id], "values": {"year": "2010"}},
        "map_term": {"table": "access", "text": "O", "meaning": "open"},
        "save_model": {"name": "Theirs", "codes": ["eus"]},
        "change_rights": {"access": "closed"},
        "set_text_rules": {"rules": []},
        "preview_recipe": private,
        "build_recipe": private,
        "accept_terms": {"terms": "accepted"},
        "make_download_link": {"label": "A researcher"},
        "enter_request": {"description": "My aunt's song"},
        "set_email": {"email": "ana@example.org"},
        "reply_to_request": {"text": "Which song?"},
        "route_request": {"collection_id": places.ids["collections"]},
        "hand_back_request": {"collection_id": places.ids["collections"]},
        "widen_request": {"scope": places.scope.signed()},
        "uphold_request": {"previewed": scope_digest(Hold.objects.filter(removal=None))},
        "decline_request": {"reason": "It is not here."},
        "make_listening_link": {"scope": places.scope.signed(), "days": 1},
        "set_catalogue": {"extent": "all", "local_names": {}},
    }
    for module in modules_named("endpoints_"):
        bodies |= module.bodies(places)

    queries = {"get_audio": {"start": 500, "end": 2100}, "list_scopes": {"q": "secret"}}
    return {
        name: (method.upper(), path, places.values(path), bodies.get(name), queries.get(name, {}))
        for whole, operations in document()["paths"].items()
        for method, operation in operations.items()
        for path, name in [(whole.removeprefix("/api/v1"), operation["operationId"])]
    }
