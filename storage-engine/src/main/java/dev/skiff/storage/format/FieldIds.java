package dev.skiff.storage.format;

/** Elements, keys and values have no id in a table's schema, so Paimon derives theirs from the named field around them. */
public final class FieldIds {
    private static final int BASE = Integer.MAX_VALUE / 4;
    private static final int IDS_PER_FIELD = 1024;

    private FieldIds() {}

    /** The id of an array's element or a map's value, {@code depth} arrays or maps below the field. */
    public static int ofElement(int fieldId, int depth) {
        return BASE + fieldId * IDS_PER_FIELD + depth;
    }

    public static int ofKey(int fieldId, int depth) {
        return BASE - fieldId * IDS_PER_FIELD - depth;
    }
}
