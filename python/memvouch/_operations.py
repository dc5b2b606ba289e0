# Written by python/generate.py. Do not edit.
"""The operations that the package calls, each with the type of its reply."""

from . import _records
from ._transport import Operation

open_session = Operation("openSession", "POST", "/v1/sessions", _records.OpenedSession)
get_session = Operation("getSession", "GET", "/v1/sessions/{session}", _records.SessionInfo)
observe = Operation("observe", "POST", "/v1/sessions/{session}/observe", _records.Observation)
observe_messages = Operation(
    "observeMessages",
    "POST",
    "/v1/sessions/{session}/messages",
    _records.Observation,
)
observe_live = Operation("observeLive", "POST", "/v1/sessions/{session}/live", _records.Observation)
propose = Operation("propose", "POST", "/v1/sessions/{session}/propose", _records.Decision)
confirm_in_session = Operation(
    "confirmInSession",
    "POST",
    "/v1/sessions/{session}/confirm",
    _records.Decision,
)
context = Operation("context", "POST", "/v1/sessions/{session}/context", _records.Block)
recall = Operation("recall", "POST", "/v1/sessions/{session}/recall", _records.Recall)
check = Operation("check", "POST", "/v1/sessions/{session}/check", _records.Clearance)
deny = Operation("deny", "POST", "/v1/sessions/{session}/deny", object)
read_notes = Operation("readNotes", "POST", "/v1/sessions/{session}/notes/read", _records.Notes)
drop_note = Operation("dropNote", "POST", "/v1/sessions/{session}/notes/drop", _records.Dropped)
list_memories = Operation("listMemories", "GET", "/v1/memories", _records.Listing)
remember = Operation("remember", "POST", "/v1/memories", _records.Decision)
get_memory = Operation("getMemory", "GET", "/v1/memories/{memory}", _records.Explanation)
confirm = Operation("confirm", "POST", "/v1/memories/{memory}/confirm", _records.Decision)
reject = Operation("reject", "POST", "/v1/memories/{memory}/reject", _records.Decision)
edit = Operation("edit", "POST", "/v1/memories/{memory}/edit", _records.Decision)
reinstate = Operation("reinstate", "POST", "/v1/memories/{memory}/reinstate", _records.Decision)
forget = Operation("forget", "POST", "/v1/forget", _records.Report)
history = Operation("history", "GET", "/v1/history", _records.TransitionPage)
diff = Operation("diff", "GET", "/v1/diff", _records.Diff)
export = Operation("export", "GET", "/v1/export", _records.Export)
list_turns = Operation("listTurns", "POST", "/v1/turns", _records.Turns)
forget_turns = Operation("forgetTurns", "POST", "/v1/turns/forget", _records.Report)
get_profile = Operation("getProfile", "GET", "/v1/profile", _records.Profile)
get_choices = Operation("getChoices", "GET", "/v1/choices", _records.Choices)
choose = Operation("choose", "POST", "/v1/choices", _records.Choices)
import_mem0 = Operation("importMem0", "POST", "/v1/import/mem0", _records.ImportReport)
confirm_imports = Operation("confirmImports", "POST", "/v1/import/confirm", _records.Imported)
list_spaces = Operation("listSpaces", "GET", "/v1/spaces", _records.SpaceInfoPage)
configure_space = Operation("configureSpace", "POST", "/v1/spaces", _records.SpaceInfo)
get_space = Operation("getSpace", "GET", "/v1/spaces/{space}", _records.SpaceInfo)
add_member = Operation("addMember", "POST", "/v1/spaces/{space}/members", _records.SpaceInfo)
remove_member = Operation(
    "removeMember",
    "POST",
    "/v1/spaces/{space}/members/remove",
    _records.SpaceInfo,
)
delete_space = Operation("deleteSpace", "POST", "/v1/spaces/{space}/delete", _records.Report)
list_space_memories = Operation(
    "listSpaceMemories",
    "GET",
    "/v1/spaces/{space}/memories",
    _records.Listing,
)
share = Operation("share", "POST", "/v1/spaces/{space}/share", _records.Decision)
confirm_shared = Operation("confirmShared", "POST", "/v1/spaces/{space}/confirm", _records.Decision)
reject_shared = Operation("rejectShared", "POST", "/v1/spaces/{space}/reject", _records.Decision)
withdraw = Operation("withdraw", "POST", "/v1/spaces/{space}/withdraw", _records.Report)
list_documents = Operation(
    "listDocuments",
    "GET",
    "/v1/spaces/{space}/documents",
    _records.DocumentInfoPage,
)
index = Operation("index", "POST", "/v1/spaces/{space}/documents", _records.IndexedDocuments)
remove_document = Operation(
    "removeDocument",
    "POST",
    "/v1/spaces/{space}/documents/remove",
    _records.Report,
)
list_users = Operation("listUsers", "GET", "/v1/users", _records.UserPage)
list_quarantine = Operation("listQuarantine", "GET", "/v1/quarantine", _records.Listing)
release = Operation("release", "POST", "/v1/memories/{memory}/release", _records.Decision)
trace_back = Operation("traceBack", "GET", "/v1/memories/{memory}/trace", _records.Trace)
list_shared = Operation("listShared", "GET", "/v1/shared", _records.Listing)
forget_shared = Operation("forgetShared", "POST", "/v1/shared/forget", _records.Report)
trace = Operation("trace", "POST", "/v1/trace", _records.Trace)
revoke = Operation("revoke", "POST", "/v1/revoke", _records.Report)
block = Operation("block", "POST", "/v1/block", _records.Blocked)
rollback = Operation("rollback", "POST", "/v1/rollback", _records.Report)
list_snapshots = Operation("listSnapshots", "GET", "/v1/snapshots", _records.SnapshotPage)
snapshot = Operation("snapshot", "POST", "/v1/snapshots", _records.Snapshot)
list_incidents = Operation("listIncidents", "GET", "/v1/incidents", _records.IncidentInfoPage)
open_incident = Operation("openIncident", "POST", "/v1/incidents", _records.Incident)
resume_incident = Operation(
    "resumeIncident",
    "POST",
    "/v1/incidents/{incident}/resume",
    _records.Incident,
)
verify = Operation("verify", "POST", "/v1/verify", _records.Verification)
list_alerts = Operation("listAlerts", "GET", "/v1/alerts", _records.AlertPage)
acknowledge_alert = Operation(
    "acknowledgeAlert",
    "POST",
    "/v1/alerts/{alert}/acknowledge",
    _records.Alert,
)
resolve_alert = Operation("resolveAlert", "POST", "/v1/alerts/{alert}/resolve", _records.Alert)
audit = Operation("audit", "POST", "/v1/audit", _records.Audit)
list_conflicts = Operation("listConflicts", "GET", "/v1/conflicts", _records.ConflictPage)
settle_conflict = Operation(
    "settleConflict",
    "POST",
    "/v1/conflicts/{conflict}/settle",
    _records.Conflict,
)
summarise = Operation("summarise", "POST", "/v1/sessions/{session}/summarise", _records.Summary)
