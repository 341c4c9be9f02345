package dev.skiff.tck;

/** How hard the seeded tests try: a quick share by default, and the long version with {@code -Dlong=true}. */
public final class Effort {
    private Effort() {}

    public static int of(int quick, int thorough) {
        return Boolean.getBoolean("long") ? thorough : quick;
    }
}
