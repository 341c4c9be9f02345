package dev.skiff.shell;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes keywords, functions, and the databases, tables and columns that can stand at the cursor. */
final class Vocabulary implements Completer {
    /** Common words that are not reserved, so the driver does not list them. */
    private static final String UNRESERVED =
            "ADD ALTER ANALYZE ASC BEGIN CALL COLUMN COMMENT COMMIT COMPUTE COPY DATABASE DATABASES DESC DESCRIBE EXPLAIN IF KEY "
                    + "MATCHED NULLS OPTIONS OVERWRITE PARTITIONED PRIMARY RENAME ROLLBACK SHOW STATISTICS STREAM TABLES TBLPROPERTIES TRUNCATE USE VIEW";

    /** To find the columns of such a function, a whole file would be read or a server be asked. */
    private static final Pattern READER = Pattern.compile("(?i)\\bread_\\w+\\s*\\(");

    private final Connection connection;
    private final DatabaseMetaData metadata;
    private final Set<String> keywords = new TreeSet<>();
    private final List<String> functions;

    Vocabulary(Connection connection) throws SQLException {
        this.connection = connection;
        metadata = connection.getMetaData();
        keywords.addAll(List.of(metadata.getSQLKeywords().split(",", -1)));
        keywords.addAll(List.of(UNRESERVED.split(" ", -1)));
        functions = names(metadata.getFunctions(null, null, null), "FUNCTION_NAME");
    }

    Set<String> keywords() {
        return keywords;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        String word = line.word().substring(0, line.wordCursor());
        if (line.wordIndex() == 0 && word.startsWith(".")) {
            ScriptRunner.COMMANDS.forEach(command -> candidates.add(new Candidate(command)));
            return;
        }
        String qualifier = word.substring(0, word.lastIndexOf('.') + 1);
        String text = asSql(line.line());
        CursorScope scope = new CursorScope(
                text, line.cursor() + text.length() - line.line().length(), keywords);
        try (Statement quoting = connection.createStatement()) {
            for (String name : namesFor(qualifier.replaceAll("^[\"`]|[\"`]?\\.$", ""), scope)) {
                candidates.add(new Candidate(qualifier + quoting.enquoteIdentifier(name, false)));
            }
        } catch (SQLException e) {
            // A warehouse that cannot be listed still has keywords, and the next statement will name the cause.
        }
        if (qualifier.isEmpty() && !word.isEmpty() && !line.line().startsWith(".")) {
            boolean lowerCase = Character.isLowerCase(word.charAt(0));
            wordsFor(scope.place())
                    .map(name -> lowerCase ? name.toLowerCase(Locale.ROOT) : name.toUpperCase(Locale.ROOT))
                    .distinct()
                    .forEach(name -> candidates.add(new Candidate(name)));
        }
    }

    /** A command that takes a table completes as DESCRIBE does. */
    private static String asSql(String line) {
        return line.replaceFirst("^\\.(doctor|layout|schema) ", "DESCRIBE ");
    }

    private Stream<String> wordsFor(CursorScope.Place place) {
        return switch (place) {
            case EXPRESSION -> Stream.concat(keywords.stream(), functions.stream());
            case ALIAS -> keywords.stream();
            case NOTHING, DATABASE, TABLE, WITH_NAME -> Stream.empty();
        };
    }

    private Set<String> namesFor(String qualifier, CursorScope scope) throws SQLException {
        Set<String> names = new TreeSet<>();
        if (scope.place() == CursorScope.Place.EXPRESSION) {
            for (CursorScope.Source source : scope.sources()) {
                if (qualifier.isEmpty()) {
                    names.add(source.name());
                    names.addAll(columns(source));
                } else if (qualifier.equalsIgnoreCase(source.name())) {
                    return new TreeSet<>(columns(source));
                }
            }
            names.remove("");
        } else if (scope.place() == CursorScope.Place.TABLE || scope.place() == CursorScope.Place.DATABASE) {
            for (String database : names(metadata.getSchemas(), "TABLE_SCHEM")) {
                if (qualifier.isEmpty()) {
                    names.add(database);
                } else if (qualifier.equalsIgnoreCase(database)) {
                    names.addAll(tables(database));
                }
            }
            if (qualifier.isEmpty() && scope.place() == CursorScope.Place.TABLE) {
                names.addAll(tables(connection.getSchema()));
                names.addAll(scope.withNames());
            }
        }
        return names;
    }

    private List<String> columns(CursorScope.Source source) {
        if (READER.matcher(source.query()).find()) {
            return List.of();
        }
        try (PreparedStatement query = connection.prepareStatement(source.query())) {
            return Column.of(query.getMetaData()).stream().map(Column::label).toList();
        } catch (SQLException e) {
            // What is misspelt or half typed has no columns yet.
            return List.of();
        }
    }

    private List<String> tables(String database) throws SQLException {
        String exactly = database.replaceAll("[_%\\\\]", "\\\\$0");
        return names(metadata.getTables(null, exactly, null, null), "TABLE_NAME");
    }

    private static List<String> names(ResultSet listing, String column) throws SQLException {
        try (listing) {
            List<String> names = new ArrayList<>();
            while (listing.next()) {
                names.add(listing.getString(column));
            }
            return names;
        }
    }
}
