package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.parser.SqlParser;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Whose SQL a text is. It is settled when the text is parsed: the parse tree means the same under every dialect. */
public enum Dialect {
    SKIFF,
    SPARK,
    FLINK;

    public static final String SETTING = "dialect";

    /** The table's lines for one dialect, by what they are asked for. */
    private record Rules(Set<Trait> traits, Map<String, List<Form>> forms) {}

    @SuppressWarnings("ImmutableEnumChecker") // It is only ever set to equal values.
    private volatile @Nullable Rules rules;

    public static Optional<Dialect> find(String label) {
        for (Dialect dialect : values()) {
            if (dialect.name().equalsIgnoreCase(label.strip())) {
                return Optional.of(dialect);
            }
        }
        return Optional.empty();
    }

    /** Its name in the setting, in the table and in a catalog's views. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the table has anything to say. Skiff's own dialect never loads it. */
    public boolean isForeign() {
        return this != SKIFF;
    }

    public boolean has(Trait trait) {
        return isForeign() && rules().traits().contains(trait);
    }

    /** The character that goes around a name, and is doubled inside it. */
    public String nameQuote() {
        return has(Trait.DOUBLE_QUOTED_STRINGS) ? "`" : "\"";
    }

    /** The text as a string literal. */
    public String quoteText(String text) {
        return has(Trait.BACKSLASH_ESCAPES)
                ? "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
                : SqlParser.quoteText(text);
    }

    /** The ways to call a function or operator, in the order in which they are tried. None if the table lacks it. */
    public List<Form> forms(String name) {
        return isForeign() ? rules().forms().getOrDefault(name, List.of()) : List.of();
    }

    /** The functions and operators that the table gives a meaning. */
    public List<String> names() {
        return rules().forms().keySet().stream()
                .filter(name -> !name.startsWith(Form.OWN_RULE))
                .sorted()
                .toList();
    }

    private Rules rules() {
        Rules known = rules;
        if (known == null) {
            known = new Rules(EnumSet.noneOf(Trait.class), new HashMap<>());
            for (Difference line : Difference.all()) {
                if (line.engines().contains(label())) {
                    line.trait().ifPresent(known.traits()::add);
                    for (Form form : line.forms()) {
                        known.forms()
                                .computeIfAbsent(form.name(), name -> new ArrayList<>())
                                .add(form);
                    }
                }
            }
            rules = known;
        }
        return known;
    }
}
