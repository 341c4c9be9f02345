package dev.skiff.storage.maintain;

/** The files that were deleted, of data and metadata alike. */
public record Freed(long files, long bytes) {
    public static final Freed NOTHING = new Freed(0, 0);

    public Freed plus(Freed more) {
        return new Freed(files + more.files, bytes + more.bytes);
    }

    public String describe() {
        return Amounts.files(files, bytes);
    }
}
