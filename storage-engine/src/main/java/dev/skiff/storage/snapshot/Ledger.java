package dev.skiff.storage.snapshot;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a table remembers of where its rows came from, by name: which files it has loaded, and how far it has read other tables.
 * It changes only with a snapshot, so that it goes wherever the rows go.
 */
public record Ledger(Map<String, Entry> entries) {
    public static final Ledger EMPTY = new Ledger(Map.of());

    /**
     * @param text small, since each change of the ledger copies it
     * @param files the names of files in the {@link LedgerStore}, which are never changed, and kept while an entry names them
     */
    public record Entry(String text, List<String> files) {
        public Entry {
            files = List.copyOf(files);
        }
    }

    public Ledger {
        entries = Map.copyOf(entries);
    }

    public Optional<Entry> find(String name) {
        return Optional.ofNullable(entries.get(name));
    }

    /** With new values for some names, where an empty one removes the entry. */
    public Ledger with(Map<String, Optional<Entry>> edits) {
        Map<String, Entry> edited = new HashMap<>(entries);
        edits.forEach((name, entry) -> edited.compute(name, (key, old) -> entry.orElse(null)));
        return new Ledger(edited);
    }
}
