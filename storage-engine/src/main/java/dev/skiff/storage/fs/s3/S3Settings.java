package dev.skiff.storage.fs.s3;

import dev.skiff.storage.fs.SecretDigest;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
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
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** Makes the client that a bucket's properties ask for. Closing it ends what the client's credentials need. */
final class S3Settings implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 128;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(20);

    private final S3Properties properties;
    private final SecretDigest digest;
    private final AwsCredentialsProvider keys;
    private @Nullable StsClient sts;

    S3Settings(S3Properties properties) {
        this.properties = properties;
        digest = properties.digest();
        keys = credentials();
    }

    /** The properties and the keys that they lead to now: those of a profile or of system properties can change. */
    Object identity() {
        try {
            AwsCredentials current = keys.resolveCredentials();
            return List.of(
                    digest,
                    SecretDigest.of(Map.of(
                            "key", String.valueOf(current.accessKeyId()),
                            "secret", String.valueOf(current.secretAccessKey()),
                            "token", current instanceof AwsSessionCredentials session ? session.sessionToken() : "")));
        } catch (RuntimeException noKeys) {
            // Nothing is cached under this, so a request follows, and says what is wrong.
            return new Object();
        }
    }

    /** The server's name, for messages. */
    String server() {
        return endpoint("endpoint").map(URI::toString).orElse("S3");
    }

    private Optional<URI> endpoint(String name) {
        String scheme = properties.flag("connection.ssl.enabled", true) ? "https://" : "http://";
        return properties.find(name).map(text -> {
            try {
                URI uri = new URI(text.contains("://") ? text : scheme + text).parseServerAuthority();
                if (uri.getHost() != null
                        && uri.getUserInfo() == null
                        && uri.getScheme().matches("https?")) {
                    return uri;
                }
                throw new URISyntaxException(text, "not the address of a web server");
            } catch (URISyntaxException e) {
                // The text is not repeated: it may have a secret in it.
                throw S3Properties.invalid(
                        "The property 's3." + name + "' must have the form https://host or http://host:port");
            }
        });
    }

    S3Client newClient() {
        Optional<URI> endpoint = endpoint("endpoint");
        Optional<Encryption> encryption = Encryption.of(properties);
        S3ClientBuilder builder = S3Client.builder()
                .region(region("region"))
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(properties.flag("path.style.access", false))
                .credentialsProvider(keys)
                // Many compatible stores reject the checksums and the chunked bodies that the SDK sends by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(overrides -> {
                    overrides.retryStrategy(AwsRetryStrategy.doNotRetry());
                    encryption.ifPresent(overrides::addExecutionInterceptor);
                })
                .httpClientBuilder(httpClient());
        endpoint.ifPresentOrElse(builder::endpointOverride, () -> builder.crossRegionAccessEnabled(true));
        return builder.build();
    }

    @Override
    public void close() {
        if (sts != null) {
            sts.close();
        }
    }

    private static Apache5HttpClient.Builder httpClient() {
        return Apache5HttpClient.builder()
                .maxConnections(MAX_CONNECTIONS)
                .connectionTimeout(CONNECT_TIMEOUT)
                .socketTimeout(SILENCE_TIMEOUT)
                .expectContinueEnabled(false)
                .useIdleConnectionReaper(false);
    }

    private AwsCredentialsProvider credentials() {
        Optional<String> role = properties.find("assumed.role.arn");
        if (role.isEmpty()) {
            return Credentials.of(properties, "aws.credentials.provider");
        }
        // Hadoop's list names the role's provider, and the keys to assume it with then have a list of their own.
        boolean hasOwnList = properties
                        .find("assumed.role.credentials.provider")
                        .isPresent()
                || properties.find("aws.credentials.provider").orElse("").contains("AssumedRole");
        StsClientBuilder builder = StsClient.builder()
                .credentialsProvider(Credentials.of(
                        properties, hasOwnList ? "assumed.role.credentials.provider" : "aws.credentials.provider"))
                .region(region("assumed.role.sts.endpoint.region", "region"))
                .defaultsMode(DefaultsMode.STANDARD)
                .httpClientBuilder(httpClient());
        endpoint("assumed.role.sts.endpoint").ifPresent(builder::endpointOverride);
        sts = builder.build();
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(sts)
                .refreshRequest(request -> request.roleArn(role.get())
                        .roleSessionName(
                                properties.find("assumed.role.session.name").orElse("skiff"))
                        .externalId(properties.find("assumed.role.external.id").orElse(null))
                        .policy(properties.find("assumed.role.policy").orElse(null)))
                .build();
    }

    private Region region(String... names) {
        return properties.find(names).map(Region::of).orElseGet(S3Settings::usualRegion);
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
}
