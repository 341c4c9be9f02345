package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.StorageProperties;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsProfileRegionProvider;
import software.amazon.awssdk.regions.providers.AwsRegionProviderChain;
import software.amazon.awssdk.regions.providers.SystemSettingsRegionProvider;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The {@code s3.*} properties. As in Paimon, they may also start with {@code s3a.} or {@code fs.s3a.}, and - stands for a dot. */
final class S3Settings {
    private static final int MAX_CONNECTIONS = 128;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(20);

    private final Map<String, String> values = new HashMap<>();

    S3Settings(StorageProperties properties) {
        properties.values().forEach((name, value) -> {
            String rest = name.replaceFirst("^(s3|s3a|(hadoop\\.)?fs\\.s3a)\\.", "");
            if (!rest.equals(name)) {
                values.put(rest.replace('-', '.'), value.strip());
            }
        });
    }

    Optional<URI> endpoint() {
        return find("endpoint").map(text -> {
            try {
                URI uri = new URI(text.contains("://") ? text : "https://" + text).parseServerAuthority();
                if (uri.getHost() != null
                        && uri.getUserInfo() == null
                        && uri.getScheme().matches("https?")) {
                    return uri;
                }
                throw new URISyntaxException(text, "not the address of a web server");
            } catch (URISyntaxException e) {
                // The text is not repeated: it may have a secret in it.
                throw invalid("The property 's3.endpoint' must have the form https://host or http://host:port");
            }
        });
    }

    S3Client newClient() {
        S3ClientBuilder builder = S3Client.builder()
                .credentialsProvider(credentials())
                .region(find("region")
                        .or(() -> find("endpoint.region"))
                        .map(Region::of)
                        .orElseGet(S3Settings::usualRegion))
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(StorageProperties.parseFlag(
                        "s3.path.style.access", find("path.style.access").orElse("false")))
                // Many compatible stores reject the checksums and the chunked bodies that the SDK sends by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .httpClientBuilder(Apache5HttpClient.builder()
                        .maxConnections(MAX_CONNECTIONS)
                        .connectionTimeout(CONNECT_TIMEOUT)
                        .socketTimeout(SILENCE_TIMEOUT)
                        .expectContinueEnabled(false)
                        .useIdleConnectionReaper(false));
        endpoint().ifPresentOrElse(builder::endpointOverride, () -> builder.crossRegionAccessEnabled(true));
        return builder.build();
    }

    private AwsCredentialsProvider credentials() {
        Optional<String> key = find("access.key");
        Optional<String> secret = find("secret.key");
        if (key.isPresent() != secret.isPresent()) {
            throw invalid("The properties 's3.access-key' and 's3.secret-key' go together, but only one is set");
        }
        if (key.isEmpty() || secret.isEmpty()) {
            return DefaultCredentialsProvider.builder().build();
        }
        Optional<String> token = find("session.token");
        return StaticCredentialsProvider.create(
                token.isPresent()
                        ? AwsSessionCredentials.create(key.get(), secret.get(), token.get())
                        : AwsBasicCredentials.create(key.get(), secret.get()));
    }

    /** Any region will do to start with: AWS redirects to a bucket's own, and most other stores ignore it. */
    private static Region usualRegion() {
        try {
            return new AwsRegionProviderChain(new SystemSettingsRegionProvider(), new AwsProfileRegionProvider())
                    .getRegion();
        } catch (SdkClientException noneIsSet) {
            return Region.US_EAST_1;
        }
    }

    private Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name)).filter(value -> !value.isEmpty());
    }

    private static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
