package dev.skiff.shell;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.SQLWarning;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.jni.JniTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;

/**
 * Where the shell writes: results to {@code out} and everything else to {@code err}.
 *
 * @param terminal present only if a person is at both the input and the output
 */
record Screen(PrintWriter out, PrintWriter err, @Nullable Terminal terminal) implements AutoCloseable {
    private static final int USUAL_WIDTH = 100;

    static Screen open(PrintWriter out, PrintWriter err) throws IOException {
        return new Screen(out, err, openTerminal());
    }

    boolean isTerminal() {
        return terminal != null;
    }

    int width() {
        return terminal == null || terminal.getColumns() <= 0 ? USUAL_WIDTH : terminal.getColumns();
    }

    /** Writes a line to the error stream, after the results so far. */
    void message(String text) {
        out.flush();
        err.println(DisplayText.escapeKeepingLines(text));
        err.flush();
    }

    void warn(@Nullable SQLWarning first) {
        for (SQLWarning warning = first; warning != null; warning = warning.getNextWarning()) {
            message("Warning: " + warning.getMessage());
        }
    }

    @Override
    public void close() throws IOException {
        out.flush();
        if (terminal != null) {
            terminal.close();
        }
    }

    /** Some Java versions have a console even when it is redirected, so its presence alone proves nothing. */
    @SuppressWarnings("SystemConsoleNull")
    private static @Nullable Terminal openTerminal() throws IOException {
        if (System.console() == null) {
            return null;
        }
        // JLine's builder finds its providers by class names in text files, which relocation does not rewrite.
        TerminalProvider provider = new JniTerminalProvider();
        if (!provider.isSystemStream(SystemStream.Input) || !provider.isSystemStream(SystemStream.Output)) {
            return null;
        }
        Charset utf8 = StandardCharsets.UTF_8;
        return provider.sysTerminal(
                "skiff",
                System.getenv("TERM"),
                false,
                utf8,
                utf8,
                utf8,
                true,
                Terminal.SignalHandler.SIG_DFL,
                false,
                SystemStream.Output);
    }
}
