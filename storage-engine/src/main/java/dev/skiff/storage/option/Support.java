package dev.skiff.storage.option;

/** What Skiff does with an option. Each kind may also be refused at some values: see {@link Option#allows}. */
public enum Support {
    FOLLOWED,
    /** No row that Skiff reads or writes depends on it. */
    HARMLESS,
    /** It asks for work that Skiff leaves to Paimon's jobs. The table stays right, and the statement gets a warning. */
    LEFT_TO_PAIMON,
    REFUSED
}
