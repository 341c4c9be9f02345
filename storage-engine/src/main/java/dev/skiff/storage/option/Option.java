package dev.skiff.storage.option;

import static dev.skiff.storage.option.OptionType.CHOICE;
import static dev.skiff.storage.option.OptionType.FLAG;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one table option, or of all whose keys fit a pattern. Only this package can change one, and does so
 * only while it declares it. A new JVM runs every declaration, so they use no lambda, stream or regular expression.
 */
public final class Option {
    /** The last one in a key stands for any text, most often a column's name. */
    private static final char WILDCARD = '#';

    /** For these uses a table is refused, unless the option is at its default or has one of these values. */
    public record Limit(Set<Use> uses, List<String> values) {}

    private final String key;
    private final OptionType type;
    private final @Nullable String defaultValue;
    private final List<Limit> limits = new ArrayList<>();
    private List<String> olderNames = List.of();
    private List<String> choices = List.of();
    private Support support = Support.REFUSED;
    private String note = "";
    private Change change = Change.ANY_TIME;
    private Set<Use> uses = Set.of();
    private Needs needs = Needs.NOTHING;

    private Option(String key, OptionType type, @Nullable String defaultValue) {
        this.key = key;
        this.type = type;
        this.defaultValue = defaultValue;
    }

    static Option option(String key, OptionType type) {
        return new Option(key, type, null);
    }

    static Option option(String key, OptionType type, String defaultValue) {
        return new Option(key, type, defaultValue);
    }

    static Option flag(String key, boolean defaultValue) {
        return new Option(key, FLAG, String.valueOf(defaultValue));
    }

    /** One of the lower-case words, by default the first. */
    static Option choice(String key, String... words) {
        return new Option(key, CHOICE, words[0]).among(words);
    }

    Option among(String... words) {
        choices = List.of(words);
        return this;
    }

    Option formerly(String... names) {
        olderNames = List.of(names);
        return this;
    }

    /** Skiff follows it, and a hint of it has an effect on these uses. */
    Option followed(Set<Use> hintedUses, String help) {
        return treated(Support.FOLLOWED, hintedUses, help);
    }

    /** Skiff follows it as the table has it: no hint can change it. */
    Option followed(Change when, String help) {
        return changes(when).treated(Support.FOLLOWED, Set.of(), help);
    }

    Option harmless(String why) {
        return treated(Support.HARMLESS, Set.of(Use.values()), why);
    }

    /** Unless it is at its default, these uses get a warning that says what stays undone. */
    Option leftToPaimon(Set<Use> warnedUses, String undone) {
        return treated(Support.LEFT_TO_PAIMON, warnedUses, undone);
    }

    /** Unless it is at its default, these uses are refused. */
    Option refused(Set<Use> refusedUses, String meaning) {
        return only(refusedUses).treated(Support.REFUSED, refusedUses, meaning);
    }

    /** These uses are refused at any value but the default and the given ones. */
    Option only(Set<Use> limitedUses, String... values) {
        limits.add(new Limit(limitedUses, List.of(values)));
        return this;
    }

    Option changes(Change when) {
        change = when;
        return this;
    }

    Option needs(Needs table) {
        needs = table;
        return this;
    }

    private Option treated(Support how, Set<Use> where, String text) {
        support = how;
        uses = where;
        note = text;
        return this;
    }

    public String key() {
        return key;
    }

    /** In the order in which Paimon tries them. */
    public List<String> olderNames() {
        return olderNames;
    }

    public OptionType type() {
        return type;
    }

    public List<String> choices() {
        return choices;
    }

    /** Paimon's default. Where Skiff has another, the note says so. */
    public @Nullable String defaultValue() {
        return defaultValue;
    }

    public Support support() {
        return support;
    }

    /** One line: what the option does, why it is harmless, or what stays undone. */
    public String note() {
        return note;
    }

    public Change change() {
        return change;
    }

    /** The uses that it bears on. */
    public Set<Use> uses() {
        return uses;
    }

    public Needs needs() {
        return needs;
    }

    public List<Limit> limits() {
        return List.copyOf(limits);
    }

    /** Whether a table with this value may be put to this use. */
    public boolean allows(Use use, String value) {
        for (Limit limit : limits) {
            if (limit.uses().contains(use)
                    && !isDefault(value)
                    && !limit.values().contains(value.strip().toLowerCase(Locale.ROOT))) {
                return false;
            }
        }
        return true;
    }

    /** Whether the value is as good as none. */
    public boolean isDefault(String value) {
        return defaultValue == null ? value.isBlank() : means(value, defaultValue);
    }

    /** Whether two values are the same, of which either may be absent. */
    public boolean isSame(@Nullable String first, @Nullable String second) {
        if (first == null) {
            return second == null || isDefault(second);
        }
        return second == null ? isDefault(first) : means(first, second);
    }

    private boolean means(String first, String second) {
        return (type == OptionType.TEXT || type == OptionType.COLUMNS)
                ? first.equals(second)
                : first.strip().equalsIgnoreCase(second.strip());
    }

    boolean isPattern() {
        return key.indexOf(WILDCARD) >= 0;
    }

    /** Whether a key fits this pattern. */
    boolean matches(String candidate) {
        int mark = key.lastIndexOf(WILDCARD);
        return candidate.length() >= key.length()
                && candidate.regionMatches(0, key, 0, mark)
                && candidate.endsWith(key.substring(mark + 1));
    }

    /** The key, with the column's name that the other key has where this has a wildcard between two parts. */
    String keyLike(String other) {
        int mark = key.lastIndexOf(WILDCARD);
        if (mark < 0 || mark == key.length() - 1 || mark >= other.length()) {
            return key;
        }
        int start = other.lastIndexOf('.', mark - 1) + 1;
        int end = other.indexOf('.', start);
        return key.substring(0, mark)
                + other.substring(start, end < 0 ? other.length() : end)
                + key.substring(mark + 1);
    }
}
