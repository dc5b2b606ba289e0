"""The documents of a session's spaces, as a LangChain retriever."""

from dataclasses import asdict

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from .._asynchronous import AsyncSession, blocking
from .._session import Session


class MemvouchRetriever(BaseRetriever):
    """Finds the `k` best chunks in the spaces that `session` names. Any hit taints that session.

    Give it the session of the model that will read the chunks. Each document's metadata has its
    `source`, `version`, `writer`, `place`, `space` and `similarity`.
    """

    session: Session | AsyncSession
    k: int = 5
    min_similarity: float | None = None

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        session: Session = blocking(self.session)
        found = session.recall(
            query, documents=True, limit=self.k, min_similarity=self.min_similarity
        )
        documents = []
        for chunk in found.documents:
            cited = asdict(chunk.document) if chunk.document else {}
            cited["source"] = cited.pop("name", None)
            metadata = {**cited, "space": chunk.space, "similarity": chunk.similarity}
            documents.append(Document(chunk.text, id=chunk.id, metadata=metadata))
        return documents
