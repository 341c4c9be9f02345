package dev.skiff.shell;

import dev.skiff.jdbc.SkiffDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** The shell on a terminal: reads statements over several lines, and goes on after an error. */
final class Conversation {
    /** What a decoder puts in the place of bytes that it does not know. */
    static final char UNDECODED = '\uFFFD';

    private final Connection connection;
    private final Screen screen;
    private final ScriptRunner runner;

    Conversation(Connection connection, Screen screen, ScriptRunner runner) {
        this.connection = connection;
        this.screen = screen;
        this.runner = runner;
    }

    void hold() throws SQLException {
        Terminal terminal = Objects.requireNonNull(screen.terminal());
        Vocabulary vocabulary = new Vocabulary(connection);
        LineReader reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new StatementEnds(connection))
                .completer(vocabulary)
                .history(new DiscreetHistory())
                .highlighter(new SqlHighlighter(vocabulary.keywords()))
                .variable(LineReader.HISTORY_FILE, Path.of(System.getProperty("user.home"), ".skiff_history"))
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                // In SQL, ! and \ are ordinary characters, and a pasted tab is indentation.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .build();
        terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
        screen.message("Skiff " + SkiffDriver.version() + ". Enter .help for help.");
        while (!runner.hasQuit()) {
            try {
                String typed = reader.readLine(prompt());
                if (typed.indexOf(UNDECODED) >= 0) {
                    screen.message("Error: the terminal sent text that is not UTF-8, so it was not run");
                } else {
                    runner.run(new ShellScript("", typed));
                }
            } catch (UserInterruptException e) {
                // Ctrl-C at the prompt drops what was typed.
            } catch (EndOfFileException e) {
                break;
            }
        }
        runner.finish();
    }

    private String prompt() throws SQLException {
        return DisplayText.escape(connection.getSchema()).replace("%", "%%")
                + (connection.getAutoCommit() ? "> " : "*> ");
    }

    /** Lets Enter end the input only after a semicolon, and cuts words for completion where SQL does. */
    static final class StatementEnds extends DefaultParser {
        private final Connection connection;

        StatementEnds(Connection connection) {
            this.connection = connection;
            setEscapeChars(null);
            setQuoteChars(new char[0]);
        }

        @Override
        public ParsedLine parse(String text, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && !new ShellScript("", text).isComplete(connection)) {
                throw new EOFError(-1, cursor, "The statement has not ended");
            }
            return super.parse(text, cursor, context);
        }

        @Override
        public boolean isDelimiterChar(CharSequence text, int index) {
            return super.isDelimiterChar(text, index) || "(),;=<>+-*/|".indexOf(text.charAt(index)) >= 0;
        }
    }
}
