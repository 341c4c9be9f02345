package dev.skiff.sql.parser.lexer;

import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads {@code OPTIONS} hints; hints for other engines' optimisers only get a warning. The options also carry what
 * other clauses say about a table, under keys that users may not write.
 */
public final class Hints {
    private static final String INTERNAL_PREFIX = "skiff.";

    /** The table is the source of a SELECT STREAM. */
    public static final String STREAM = INTERNAL_PREFIX + "stream";
    /** The table is the one whose rows the statement changes. */
    public static final String TARGET = INTERNAL_PREFIX + "target";
    /** The text of the expression after TIMESTAMP AS OF, which is evaluated at each execution. */
    public static final String AS_OF = INTERNAL_PREFIX + "as-of";

    /** The label of the dialect that {@link #AS_OF} is written in. */
    public static final String AS_OF_DIALECT = INTERNAL_PREFIX + "as-of-dialect";

    /** The table is overwritten, and no hint says how, so the session's {@code partitionOverwriteMode} may. */
    public static final String TAKES_OVERWRITE_MODE = INTERNAL_PREFIX + "takes-overwrite-mode";

    private Hints() {}

    /** Takes the options of the hints that stand before the next token. */
    public static Map<String, String> take(Tokens tokens) {
        Lexeme holder = tokens.peek();
        Map<String, String> options = parse(tokens, holder);
        holder.hints = List.of();
        return options;
    }

    /** As {@link #take}, into the options that other places have given. */
    public static void takeInto(Map<String, String> options, Tokens tokens) {
        take(tokens).forEach((key, value) -> put(options, key, value));
    }

    /** Options that no table took would be dropped in silence, and the statement would read or write something else. */
    public static void checkAllTaken(Tokens tokens) {
        for (Lexeme token : tokens.all()) {
            if (!token.hints.isEmpty() && !parse(tokens, token).isEmpty()) {
                throw tokens.syntaxError(token, "an OPTIONS hint belongs right after the name or alias of a table");
            }
        }
    }

    /** A warning for each hint but OPTIONS. It must be called before the readers take any. */
    public static List<String> warnings(Tokens tokens) {
        Set<String> names = new LinkedHashSet<>();
        for (Lexeme holder : tokens.all()) {
            for (String hint : holder.hints) {
                for (String name : names(hint)) {
                    if (name.matches("OPT[INOS]{0,5}") && !name.equals("OPTIONS")) {
                        throw tokens.syntaxError(holder, "there is no hint " + name + "; did you mean OPTIONS?");
                    }
                    names.add(name);
                }
            }
        }
        names.remove("OPTIONS");
        return names.stream()
                .map(name -> "The hint " + name + " has no effect: Skiff follows only OPTIONS")
                .toList();
    }

    /** The words outside parentheses. */
    private static List<String> names(String hint) {
        List<String> names = new ArrayList<>();
        Lexer lexer = new Lexer(hint);
        int depth = 0;
        for (Lexeme token = lexer.next(); token.form != Form.END; token = lexer.next()) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.form != Form.SYMBOL && token.form != Form.INVALID) {
                names.add(token.text);
            }
        }
        return names;
    }

    private static Map<String, String> parse(Tokens tokens, Lexeme holder) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String hint : holder.hints) {
            Lexer lexer = new Lexer(hint);
            for (Lexeme token = lexer.next(); token.form != Form.END; token = lexer.next()) {
                if (token.is("OPTIONS") && !readPairs(lexer, options)) {
                    throw tokens.syntaxError(holder, "the hint before this must read OPTIONS('key' = 'value', ...)");
                }
            }
        }
        for (String key : options.keySet()) {
            if (key.startsWith(INTERNAL_PREFIX)) {
                throw tokens.syntaxError(holder, "'" + key + "' in the hint before this is not a table option");
            }
        }
        return options;
    }

    private static boolean readPairs(Lexer lexer, Map<String, String> options) {
        Lexeme separator = lexer.next();
        if (!separator.is("(")) {
            return false;
        }
        do {
            Lexeme key = lexer.next();
            boolean paired = lexer.next().is("=");
            Lexeme value = lexer.next();
            if (!isText(key) || !paired || !isText(value)) {
                return false;
            }
            put(options, key.image, value.image);
            separator = lexer.next();
        } while (separator.is(","));
        return separator.is(")");
    }

    /** Adds an option of a hint, a table or a file. Of two values for one key, one would be dropped. */
    public static void put(Map<String, String> options, String key, String value) {
        String other = options.put(key, value);
        if (other != null && !other.equals(value)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option '" + key + "' is given twice, as '" + other + "' and as '" + value + "'");
        }
    }

    public static boolean isText(Lexeme token) {
        return token.form == Form.STRING
                || token.form == Form.NUMBER
                || token.form == Form.WORD
                || token.form == Form.QUOTED_NAME;
    }
}
