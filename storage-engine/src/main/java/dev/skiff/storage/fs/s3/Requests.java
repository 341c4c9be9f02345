package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.Interrupts;
import dev.skiff.storage.task.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * Sends requests until they succeed or cannot. The SDK's own retries are off: they would not cover a body that is cut
 * while it is read, and would take minutes to give up on a wrong endpoint.
 */
final class Requests implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 9;
    private static final int ATTEMPTS_BEFORE_FIRST_ANSWER = 2;
    private static final long FIRST_PAUSE_MILLIS = 40;
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Duration PATIENCE_BEFORE_FIRST_ANSWER = Duration.ofSeconds(5);

    private final S3Client client;
    private final Failures failures;
    private final Cancellation closing = new Cancellation();
    private volatile boolean everAnswered;

    /** One attempt, which must be safe to repeat. */
    interface Request<T> {
        T send(S3Client client) throws IOException;
    }

    Requests(S3Client client, Failures failures) {
        this.client = client;
        this.failures = failures;
    }

    static String errorCode(AwsServiceException answer) {
        return answer.awsErrorDetails() == null
                ? ""
                : Objects.requireNonNullElse(answer.awsErrorDetails().errorCode(), "");
    }

    <T> T send(String action, ObjectName name, Request<T> request) {
        long start = System.nanoTime();
        for (int attempt = 1; ; attempt++) {
            closing.check();
            try {
                T result = request.send(client);
                everAnswered = true;
                return result;
            } catch (SdkException | IOException | UncheckedIOException | IllegalArgumentException e) {
                if (Interrupts.caused(e) || Thread.currentThread().isInterrupted()) {
                    throw Interrupts.cancelled(name.location(), e);
                }
                if (e instanceof AwsServiceException) {
                    everAnswered = true;
                }
                if (!mayPass(e)
                        || attempt >= (everAnswered ? MAX_ATTEMPTS : ATTEMPTS_BEFORE_FIRST_ANSWER)
                        || System.nanoTime() - start
                                > (everAnswered ? PATIENCE : PATIENCE_BEFORE_FIRST_ANSWER).toNanos()) {
                    throw failures.explain("Cannot " + action + " " + name.location() + ": ", e);
                }
            }
            long pause = FIRST_PAUSE_MILLIS << (attempt - 1);
            // An interrupt cancels what it wakes, which must be this request alone.
            closing.newChild()
                    .sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(pause / 2, pause)));
        }
    }

    HeadObjectResponse head(ObjectName name) {
        return send(
                "read",
                name,
                client -> client.headObject(head -> head.bucket(name.bucket()).key(name.key())));
    }

    @Override
    public void close() {
        closing.cancel();
        client.close();
    }

    /** A 409 is how AWS answers a conditional write that overlaps another, before either has won. */
    static boolean mayPass(Exception failure) {
        if (failure instanceof AwsServiceException answer) {
            int status = answer.statusCode();
            return (status >= 500 && status != 501)
                    || status == 408
                    || status == 409
                    || answer.isThrottlingException()
                    || errorCode(answer).matches("RequestTimeout|InternalError");
        }
        return networkCause(failure) instanceof IOException;
    }

    static Throwable networkCause(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException) {
                return cause;
            }
        }
        return failure;
    }
}
