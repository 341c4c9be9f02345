package dev.skiff.jdbc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Storage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A connection's first request to its store, which must be answered within the login timeout. */
final class FirstRequest {
    private FirstRequest() {}

    static boolean warehouseExists(Storage storage, int timeoutSeconds) {
        if (timeoutSeconds <= 0 || !storage.location().isRemote()) {
            return storage.io().exists(storage.location());
        }
        FutureTask<Boolean> request = new FutureTask<>(() -> storage.io().exists(storage.location()));
        Thread thread = new Thread(request, "skiff-connect");
        thread.setDaemon(true);
        thread.start();
        try {
            return request.get(timeoutSeconds, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (TimeoutException e) {
            throw new SkiffException(
                    ErrorCode.TIMEOUT,
                    storage.location() + " gave no answer within the login timeout of " + timeoutSeconds + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SkiffException(ErrorCode.CANCELLED, "The thread was interrupted while it connected", e);
        } finally {
            request.cancel(true);
        }
    }
}
