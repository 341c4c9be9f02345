package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.SecretDigest;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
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

    private static final Pattern REGION_IN_HOST =
            Pattern.compile("\\b(?:oss-|obs\\.|cos\\.)([a-z0-9-]+?)(?:-internal)?\\.");

    private final S3Properties properties;
    private final SecretDigest digest;
    private final AwsCredentialsProvider keys;
    private final @Nullable GoogleRequests google;
    private final Optional<Encryption> encryption;
    private @Nullable StsClient sts;

    S3Settings(S3Properties properties) {
        this.properties = properties;
        digest = properties.digest();
        encryption = Encryption.of(properties);
        google = properties.provider() == Provider.GCS ? new GoogleRequests(properties) : null;
        keys = switch (properties.provider()) {
            case S3 -> credentials();
            case GCS -> AnonymousCredentialsProvider.create();
            default -> Credentials.ofOtherCloud(properties);
        };
    }

    /** The properties and the keys that they lead to now: those of a profile or of system properties can change. */
    Object identity() {
        if (google != null) {
            return List.of(digest, google.identity());
        }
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
        return storeEndpoint().map(URI::toString).orElse("S3");
    }

    Optional<Encryption> encryption() {
        return encryption;
    }

    /** Empty only for AWS, whose endpoints the SDK finds. */
    private Optional<URI> storeEndpoint() {
        Provider provider = properties.provider();
        Optional<URI> given = properties.find("endpoint").map(text -> endpoint("endpoint", text));
        if (given.filter(uri -> uri.getHost().endsWith(".oss-dls.aliyuncs.com")).isPresent()) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The property " + properties.quoted("endpoint") + " names OSS-HDFS, which does not speak the S3"
                            + " protocol. Put JindoSDK on the class path, and name its file system in 'fs.oss.impl'");
        }
        if (given.isPresent() || provider == Provider.S3) {
            return given;
        }
        String region = properties.find("region").orElse("");
        if (provider.usualHost.contains("%s") && !region.matches("[a-z0-9-]+")) {
            throw S3Properties.invalid(provider + " needs the property " + properties.quoted("endpoint")
                    + ", or the name of a region in " + properties.quoted("region"));
        }
        return Optional.of(endpoint("region", provider.usualHost.replace("%s", region.replaceFirst("^oss-", ""))));
    }

    private URI endpoint(String property, String text) {
        String scheme = properties.flag("connection.ssl.enabled", true) ? "https://" : "http://";
        try {
            URI uri = new URI(text.contains("://") ? text : scheme + text).parseServerAuthority();
            if (uri.getHost() != null
                    && uri.getUserInfo() == null
                    && uri.getQuery() == null
                    && uri.getScheme().matches("https?")) {
                return uri;
            }
            throw new URISyntaxException(text, "not the address of a web server");
        } catch (URISyntaxException e) {
            // The text is not repeated: it may have a secret in it.
            throw S3Properties.invalid("The property " + properties.quoted(property)
                    + " must have the form https://host or http://host:port");
        }
    }

    S3Client newClient() {
        Optional<URI> endpoint = storeEndpoint();
        boolean isAmazon = properties.provider() == Provider.S3;
        boolean requesterPays = properties.flag("requester.pays.enabled", false);
        S3ClientBuilder builder = S3Client.builder()
                .region(isAmazon ? region("region") : otherRegion(endpoint.orElseThrow()))
                .defaultsMode(DefaultsMode.STANDARD)
                .forcePathStyle(properties.flag("path.style.access", false))
                .credentialsProvider(keys)
                // Many compatible stores reject the checksums and the chunked bodies that the SDK sends by default.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(overrides -> {
                    overrides.retryStrategy(AwsRetryStrategy.doNotRetry());
                    overrides.addExecutionInterceptor(new Deletion.Md5Checksum());
                    encryption.ifPresent(overrides::addExecutionInterceptor);
                    if (requesterPays) {
                        overrides.putHeader("x-amz-request-payer", "requester");
                    }
                    if (!isAmazon) {
                        overrides.defaultProfileFile(ProfileFile.aggregator().build());
                    }
                })
                .httpClientBuilder(httpForStore());
        if (!isAmazon) {
            // The environment may ask these of AWS.
            builder.fipsEnabled(false).dualstackEnabled(false);
        }
        endpoint.ifPresentOrElse(builder::endpointOverride, () -> builder.crossRegionAccessEnabled(true));
        return builder.build();
    }

    @Override
    public void close() {
        if (sts != null) {
            sts.close();
        }
    }

    private SdkHttpClient.Builder<Apache5HttpClient.Builder> httpForStore() {
        GoogleRequests translation = google;
        return translation == null
                ? httpClient()
                : defaults -> translation.over(httpClient().buildWithDefaults(defaults));
    }

    /** It verifies certificates and follows no redirect. */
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
        properties
                .find("assumed.role.sts.endpoint")
                .ifPresent(text -> builder.endpointOverride(endpoint("assumed.role.sts.endpoint", text)));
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

    /** The region to sign for: the one that is given, or else the one in the host's name. */
    private Region otherRegion(URI endpoint) {
        Matcher inHost = REGION_IN_HOST.matcher(endpoint.getHost());
        return Region.of(properties.find("region").orElse(inHost.find() ? inHost.group(1) : "auto"));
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
