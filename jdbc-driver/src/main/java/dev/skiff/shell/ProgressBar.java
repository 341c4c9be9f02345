package dev.skiff.shell;

import dev.skiff.jdbc.Progress;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** One line on a terminal that shows how far a long statement is, and is wiped before anything else is written. */
final class ProgressBar implements AutoCloseable {
    private static final long DELAY_MILLIS = 700;
    private static final long PERIOD_MILLIS = 150;
    private static final int CELLS = 30;
    private static final String WIPE_LINE = "\r\033[K";

    private final Screen screen;
    private final Progress progress;
    private final long startNanos = System.nanoTime();
    private final Timer timer = new Timer("skiff-progress", true);
    private boolean visible;
    private boolean closed;

    ProgressBar(Screen screen, Progress progress) {
        this.screen = screen;
        this.progress = progress;
        if (screen.isTerminal()) {
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            draw();
                        }
                    },
                    DELAY_MILLIS,
                    PERIOD_MILLIS);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
        if (visible) {
            visible = false;
            write("");
        }
    }

    private synchronized void draw() {
        if (closed) {
            return;
        }
        long planned = progress.workPlanned();
        // Sorting and committing come after the last row is read, so the bar never claims to be done.
        double share = planned == 0 ? 0 : Math.min(0.99, (double) progress.workDone() / planned);
        int filled = (int) (share * CELLS);
        visible = true;
        write(String.format(
                Locale.ROOT,
                "%s%s %2.0f%%  %s%.1f s",
                "█".repeat(filled),
                "░".repeat(CELLS - filled),
                100 * share,
                bytes(progress.bytesRead(), progress.bytesToRead()),
                (System.nanoTime() - startNanos) / 1e9));
    }

    /** A pipe has no size to read up to. */
    static String bytes(long read, long toRead) {
        if (read == 0 && toRead == 0) {
            return "";
        }
        return DisplayText.size(read) + (read > toRead ? "" : " of " + DisplayText.size(toRead)) + "  ";
    }

    private void write(String line) {
        screen.err().print(WIPE_LINE + line);
        screen.err().flush();
    }
}
