"""Writes what the OpenAI Agents SDK and LangGraph do as marks (see marks.ts), once the program itself imports them."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False  # Importing typing would slow the start of every Python process.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any, Callable

MARKS = os.environ.get("ORCA_STRUCTURE", "")


def quietly(work: Callable[..., object], *args: object) -> None:
    """Nothing that goes wrong in a hook may reach the agent."""
    try:
        work(*args)
    except Exception:
        pass


def write_mark(kind: str, mark_id: object, parent: object, fact: dict[str, object]) -> None:
    import json

    mark = {"kind": kind, "id": str(mark_id), "parent": parent and str(parent), "at": time.time() * 1000, **fact}
    try:
        with open(MARKS, "ab", buffering=0) as file:
            file.write(json.dumps(mark).encode() + b"\n")
    except OSError:
        pass


def before(cls: type, method: str, act: Callable[..., None]) -> None:
    original = getattr(cls, method)

    def wrapper(self: object, *args: object, **kwargs: object) -> object:
        quietly(act, self, *args)
        return original(self, *args, **kwargs)

    setattr(cls, method, wrapper)


def watch_spans(spans: Any) -> None:
    """Through the spans themselves, and not a trace processor: programs replace those, or turn tracing off."""
    # By open span: the agent that it is or is inside, and the one around that.
    within: dict[int, tuple[str | None, str | None]] = {}
    errors: dict[int, str] = {}

    def start(span: Any, *_: object) -> None:
        parent = within.get(id(spans.Scope.get_current_span()), (None, None))[0]
        is_agent = span.span_data.type == "agent"
        within[id(span)] = (os.urandom(8).hex() if is_agent else parent, parent)
        if is_agent:
            write_mark("agent", within[id(span)][0], parent, {"name": span.span_data.name})

    def set_error(span: object, error: dict[str, str]) -> None:
        errors[id(span)] = error["message"]

    def finish(span: Any, *_: object) -> None:
        error = errors.pop(id(span), None)
        agent, parent = within.pop(id(span))
        data = span.span_data
        if data.type == "agent":
            write_mark("end", agent, parent, {"error": error})
        elif data.type == "handoff":
            write_mark("handoff", "", parent, {"from": data.from_agent or "", "to": data.to_agent or ""})
        elif data.type == "guardrail":
            write_mark("guardrail", "", parent, {"name": data.name, "triggered": bool(data.triggered)})

    for cls in (spans.SpanImpl, spans.NoOpSpan):
        before(cls, "start", start)
        before(cls, "set_error", set_error)
        before(cls, "finish", finish)


def drop_trace_uploads(processors: Any) -> None:
    if not os.environ.get("ORCA_STRUCTURE_OFFLINE"):
        return
    for method in ("export", "_export_with_deadline"):
        setattr(processors.BackendSpanExporter, method, lambda *args, **kwargs: None)


def watch_graphs(_pregel: ModuleType) -> None:
    from contextvars import ContextVar

    from langchain_core.callbacks import BaseCallbackHandler
    from langchain_core.tracers.context import register_configure_hook
    from langgraph.errors import GraphBubbleUp

    node_of: dict[object, object] = {}  # By run under way: the node that it is or is inside.

    def end(run_id: object, error: str | None) -> None:
        if node_of.pop(run_id, None) == run_id:
            write_mark("end", run_id, None, {"error": error})

    class Nodes(BaseCallbackHandler):
        run_inline = True
        ignore_llm = ignore_chat_model = ignore_retriever = ignore_agent = True

        def on_chain_start(self, serialized: object, inputs: object, *, run_id: object, **run: Any) -> None:
            tags, metadata, name = run.get("tags") or [], run.get("metadata") or {}, run.get("name")
            parent = node_of.get(run.get("parent_run_id"))
            is_step = any(str(tag).startswith("graph:step:") for tag in tags) and "langsmith:hidden" not in tags
            is_node = is_step and name == metadata.get("langgraph_node")
            node_of[run_id] = run_id if is_node else parent
            if is_node:
                write_mark("node", run_id, parent, {"name": name, "step": metadata.get("langgraph_step", 0)})

        def on_chain_end(self, outputs: object, *, run_id: object, **_: object) -> None:
            end(run_id, None)

        def on_chain_error(self, error: BaseException, *, run_id: object, **_: object) -> None:
            # An interrupt, or a command to the parent graph, is raised and is no failure.
            end(run_id, None if isinstance(error, GraphBubbleUp) else f"{type(error).__name__}: {error}")

    register_configure_hook(ContextVar("orca_structure", default=Nodes()), inheritable=True)


class AfterImport:
    """Lets the other finders find a module, and calls its hook once the module has run."""

    def __init__(self, hooks: dict[str, Callable[[ModuleType], None]]) -> None:
        self.hooks = hooks

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        hook = self.hooks.pop(name, None)
        if hook is None:
            return None
        import copy
        import importlib.util

        try:
            spec = importlib.util.find_spec(name)
        finally:
            self.hooks[name] = hook
        if spec is None or not hasattr(spec.loader, "exec_module"):
            return spec
        # A copy, because one loader may serve a whole archive of modules.
        original, spec.loader = spec.loader, copy.copy(spec.loader)

        def exec_module(module: ModuleType) -> None:
            original.exec_module(module)
            quietly(hook, module)

        spec.loader.exec_module = exec_module
        return spec


def install() -> None:
    hooks = {
        "agents.tracing.spans": watch_spans,
        "agents.tracing.processors": drop_trace_uploads,
        "langgraph.pregel": watch_graphs,
    }
    if MARKS:
        sys.meta_path.insert(0, AfterImport(hooks))
