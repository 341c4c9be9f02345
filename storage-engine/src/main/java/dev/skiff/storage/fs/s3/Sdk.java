package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Objects;
import java.util.stream.Stream;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;

/** The AWS SDK, which the self-contained jar has and the Maven artifacts leave to their user. */
public final class Sdk {
    private Sdk() {}

    /** To be called before any other class of this package that uses the SDK is loaded. */
    public static void checkPresent(String scheme) {
        try {
            Stream.of(S3Client.class, StsClient.class, Apache5HttpClient.class).forEach(Objects::requireNonNull);
        } catch (NoClassDefFoundError e) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The scheme " + scheme + ": needs the AWS SDK for Java 2. Add its artifacts s3, sts and"
                            + " apache5-client to your dependencies, or use the self-contained skiff-jdbc.jar",
                    e);
        }
    }
}
