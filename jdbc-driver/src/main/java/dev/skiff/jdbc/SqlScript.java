package dev.skiff.jdbc;

import dev.skiff.sql.parser.lexer.Script;
import dev.skiff.sql.session.Session;
import dev.skiff.storage.error.Secrets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * A text cut into statements, since one {@code execute} runs one statement. Semicolons in quotes and comments do not count.
 *
 * @param isComplete false if the last statement lacks its semicolon, or the text ends inside a quote or comment
 */
public record SqlScript(List<Statement> statements, boolean isComplete) {
    /**
     * One statement, without its semicolon.
     *
     * @param line the line of the text, from 1, on which it starts
     */
    public record Statement(String sql, int line) {}

    /**
     * The text as it may be logged: with stars for the password in a URI, and for the value of a key such as {@code 'token'} or
     * {@code 's3.secret-key'}. Lines and columns stay where they are.
     */
    public static String withoutSecrets(String text) {
        return Secrets.hide(text);
    }

    /** Cuts a text that starts in Skiff's own dialect. */
    public static SqlScript split(String text) {
        return of(Script.split(text));
    }

    /** Cuts a text that starts in the dialect that the connection now has. */
    public static SqlScript split(String text, Connection connection) throws SQLException {
        Session session = connection.unwrap(SkiffConnection.class).session();
        return of(session.split(text, session.settings().dialect()));
    }

    private static SqlScript of(Script script) {
        return new SqlScript(
                script.statements().stream()
                        .map(part -> new Statement(part.sql(), part.line()))
                        .toList(),
                !script.unfinished());
    }
}
