package dev.skiff.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a half-typed statement lets the cursor name. No parser takes such text, so this follows only its clauses and parentheses. */
final class CursorScope {
    private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"[^\"]*+\"|`[^`]*+`)";
    private static final Pattern TOKEN = Pattern.compile(
            "(?<text>'[^']*+'?|--[^\\n]*+|/\\*.*?(?:\\*/|\\z))|" + NAME + "(?:\\." + NAME + ")*+\\.?|\\S",
            Pattern.DOTALL);
    private static final Pattern PATH = Pattern.compile("(?:" + NAME + "\\.)*+(" + NAME + ")");

    private static final Set<String> BEFORE_TABLE = Set.of("JOIN", "INTO", "OVERWRITE", "TABLE", "VIEW");
    private static final Set<String> FIRST_BEFORE_TABLE =
            Set.of("UPDATE", "DESC", "DESCRIBE", "COPY", "TRUNCATE", "EXPLAIN UPDATE");
    private static final Set<String> BEFORE_DATABASE = Set.of("USE", "DATABASE", "SCHEMA");
    private static final Set<String> WITHIN_PHRASE = Set.of("IF", "EXISTS", "LATERAL", "RECURSIVE");
    private static final Set<String> AFTER_FROM =
            Set.of("WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "SET", "WHEN");

    /** What can stand at a place. */
    enum Place {
        NOTHING,
        DATABASE,
        TABLE,
        WITH_NAME,
        ALIAS,
        EXPRESSION
    }

    /**
     * An item of FROM, or the target of a change.
     *
     * @param query a query that has its columns
     */
    record Source(String name, String query) {}

    /** A query, or what stands in a pair of parentheses. */
    private static final class Block {
        private final @Nullable Block around;
        private final Place place;
        private final int start;
        private List<Source> sources = new ArrayList<>();
        private boolean isQuery;
        private boolean inFrom;
        private boolean inWith;

        Block(@Nullable Block around, Place place, int start) {
            this.around = around;
            this.place = place;
            this.start = start;
            isQuery = around == null;
        }
    }

    private final String sql;
    private final Set<String> keywords;
    private final List<String> withNames = new ArrayList<>();
    private final List<List<Source>> visible = new ArrayList<>();
    private Block block = new Block(null, Place.EXPRESSION, 0);
    private Place next = Place.EXPRESSION;
    private @Nullable Place atCursor;
    private String previous = "";
    private boolean merges;
    private int withStart;
    private String with = "";

    /** @param keywords the words, in upper case, that are no alias */
    CursorScope(String text, int cursor, Set<String> keywords) {
        this.sql = text;
        this.keywords = keywords;
        for (MatchResult token : statementAround(cursor)) {
            boolean isText = token.group(1) != null;
            boolean isTyped = token.start() < cursor
                    && cursor <= token.end()
                    && token.group().matches("(?s)[\\p{L}_\"`].*");
            if (isText && token.start() < cursor && cursor <= token.end()) {
                atCursor = Place.NOTHING;
            } else if (atCursor == null && (isTyped || token.start() >= cursor)) {
                stopAtCursor();
            }
            if (isTyped) {
                next = Place.EXPRESSION;
            } else if (!isText || token.group().startsWith("'")) {
                read(token);
            }
        }
        if (atCursor == null) {
            stopAtCursor();
        }
    }

    Place place() {
        return atCursor == null ? Place.NOTHING : atCursor;
    }

    /** Those of the cursor's query, and then of the queries around it. */
    List<Source> sources() {
        return visible.stream().flatMap(List::stream).toList();
    }

    List<String> withNames() {
        return withNames;
    }

    private List<MatchResult> statementAround(int cursor) {
        List<MatchResult> tokens = new ArrayList<>();
        for (MatchResult token : TOKEN.matcher(sql).results().toList()) {
            if (!token.group().equals(";")) {
                tokens.add(token);
            } else if (token.start() < cursor) {
                tokens.clear();
            } else {
                break;
            }
        }
        return tokens;
    }

    /** The lists go on filling, since FROM may come after the cursor. */
    private void stopAtCursor() {
        atCursor = next;
        boolean sees = true;
        for (Block each = block; each != null; each = each.around) {
            if (sees) {
                visible.add(each.sources);
            }
            // A query in FROM or WITH does not see its neighbours.
            sees = each.place != Place.TABLE && (each.around == null || !each.around.inWith);
        }
    }

    private void read(MatchResult token) {
        String word = token.group().toUpperCase(Locale.ROOT);
        if (word.equals("(")) {
            block = new Block(block, next, token.start());
            next = Place.EXPRESSION;
        } else if (word.equals(")")) {
            close(token.end());
        } else if (!WITHIN_PHRASE.contains(word) && !(next == Place.ALIAS && word.equals("AS"))) {
            next = readWord(token, word);
        }
        previous = word;
    }

    private void close(int end) {
        Block inner = block;
        block = inner.around == null ? inner : inner.around;
        next = Place.EXPRESSION;
        if (block.inWith) {
            with = sql.substring(withStart, end);
        } else if (inner.place == Place.TABLE) {
            next = addSource("", sql.substring(inner.start, end));
        }
    }

    private Place readWord(MatchResult token, String word) {
        merges |= word.equals("MERGE");
        if (word.equals("SELECT")) {
            block.sources = new ArrayList<>();
            block.isQuery = true;
            block.inFrom = false;
            block.inWith = false;
        } else if (word.equals("WITH") && (previous.isEmpty() || previous.equals("(") || !block.inFrom)) {
            block.inWith = true;
            withStart = token.start();
            return Place.WITH_NAME;
        } else if (word.equals("FROM") && block.isQuery && !previous.equals("DISTINCT")) {
            block.inFrom = true;
            block.inWith = false;
            return Place.TABLE;
        } else if (word.equals(",") && (block.inFrom || block.inWith)) {
            return block.inWith ? Place.WITH_NAME : Place.TABLE;
        } else if (BEFORE_TABLE.contains(word)
                || FIRST_BEFORE_TABLE.contains((previous + " " + word).strip())
                || (word.equals("USING") && merges && block.around == null)) {
            return Place.TABLE;
        } else if (BEFORE_DATABASE.contains(word)) {
            return Place.DATABASE;
        } else if (AFTER_FROM.contains(word)) {
            block.inFrom &= word.equals("WHEN");
        } else if (PATH.matcher(token.group()).matches() && (next == Place.TABLE || !keywords.contains(word))) {
            return readName(token.group());
        }
        return Place.EXPRESSION;
    }

    private Place readName(String path) {
        String name = PATH.matcher(path).replaceFirst("$1").replaceAll("^[\"`]|[\"`]$", "");
        if (next == Place.TABLE) {
            return addSource(name, path);
        } else if (next == Place.ALIAS) {
            int last = block.sources.size() - 1;
            block.sources.set(last, new Source(name, block.sources.get(last).query()));
        } else if (next == Place.WITH_NAME && atCursor == null) {
            withNames.add(name);
        }
        return Place.EXPRESSION;
    }

    private Place addSource(String name, String text) {
        block.sources.add(new Source(name, with + " SELECT * FROM " + text));
        return Place.ALIAS;
    }
}
