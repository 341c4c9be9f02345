package dev.skiff.storage.fs.hadoop;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.RemoteName;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.security.AccessControlException;

/** Runs Hadoop's code, which finds its classes through the thread's loader. The host's loader cannot see ours. */
final class HadoopCalls {
    private HadoopCalls() {}

    interface Query<T> {
        T run() throws IOException;
    }

    interface Change {
        void run() throws IOException;
    }

    static <T> T attempt(String action, Location location, Query<T> query) {
        Thread thread = Thread.currentThread();
        ClassLoader hosts = thread.getContextClassLoader();
        thread.setContextClassLoader(HadoopCalls.class.getClassLoader());
        try {
            return query.run();
        } catch (SkiffException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            // Some file systems let the unchecked exceptions of their store's client through.
            throw Interrupts.caused(e)
                    ? Interrupts.cancelled(location, e)
                    : failure("Cannot " + action + " " + location + ": ", e);
        } catch (LinkageError e) {
            throw HadoopSetup.missingJar(RemoteName.of(location).scheme(), e);
        } finally {
            thread.setContextClassLoader(hosts);
        }
    }

    static void perform(String action, Location location, Change change) {
        attempt(action, location, () -> {
            change.run();
            return location;
        });
    }

    private static SkiffException failure(String start, Exception cause) {
        if (cause instanceof FileNotFoundException) {
            return new SkiffException(ErrorCode.FILE_NOT_FOUND, start + "no such file", cause);
        }
        // The message of a remote failure goes on with the server's stack trace.
        String problem = cause.getMessage() == null
                ? cause.toString()
                : cause.getMessage().lines().findFirst().orElse("");
        return new SkiffException(
                cause instanceof AccessControlException ? ErrorCode.ACCESS_DENIED : ErrorCode.IO_ERROR,
                start + problem,
                cause);
    }
}
