"""Facts and their texts: the records, their readers, and a plain sentence for a fact."""
