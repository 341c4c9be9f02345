package dev.skiff.jdbc;

import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A connection's first request to its catalog or store, which must be answered within the login timeout. */
final class FirstRequest {
    private FirstRequest() {}

    /** Returns the warnings. */
    static List<String> greet(CatalogLink link, int timeoutSeconds) {
        List<String> warnings = new ArrayList<>();
        if (timeoutSeconds <= 0 || !link.isRemote()) {
            link.greet(warnings::add);
            return warnings;
        }
        FutureTask<List<String>> request = new FutureTask<>(() -> link.greet(warnings::add), warnings);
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
                    link.address() + " gave no answer within the login timeout of " + timeoutSeconds + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SkiffException(ErrorCode.CANCELLED, "The thread was interrupted while it connected", e);
        } finally {
            request.cancel(true);
        }
    }
}
