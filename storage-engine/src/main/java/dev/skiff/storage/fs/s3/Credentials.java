package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ContainerCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;

/** Where a client's keys come from. Providers are known by the names of Hadoop's and AWS's classes; none is loaded by name. */
final class Credentials {
    private Credentials() {}

    /** The providers that the property lists; without it, the given keys or else the SDK's usual sources. */
    static AwsCredentialsProvider of(S3Properties properties, String listProperty) {
        Optional<AwsCredentialsProvider> keys = givenKeys(properties);
        Optional<String> listed = properties.find(listProperty);
        if (listed.isEmpty()) {
            return keys.orElseGet(() -> DefaultCredentialsProvider.builder().build());
        }
        List<AwsCredentialsProvider> chain = new ArrayList<>();
        for (String name : listed.get().split("[,\\s]+", -1)) {
            switch (name.substring(name.lastIndexOf('.') + 1)) {
                case "" -> {}
                case "SimpleAWSCredentialsProvider", "TemporaryAWSCredentialsProvider" -> keys.ifPresent(chain::add);
                case "AnonymousAWSCredentialsProvider", "AnonymousCredentialsProvider" ->
                    chain.add(AnonymousCredentialsProvider.create());
                case "EnvironmentVariableCredentialsProvider" ->
                    chain.add(EnvironmentVariableCredentialsProvider.create());
                case "SystemPropertiesCredentialsProvider", "SystemPropertyCredentialsProvider" ->
                    chain.add(SystemPropertyCredentialsProvider.create());
                case "ProfileCredentialsProvider", "ProfileAWSCredentialsProvider" ->
                    chain.add(ProfileCredentialsProvider.create());
                case "WebIdentityTokenCredentialsProvider", "WebIdentityTokenFileCredentialsProvider" ->
                    chain.add(WebIdentityTokenFileCredentialsProvider.create());
                case "ContainerCredentialsProvider" ->
                    chain.add(ContainerCredentialsProvider.builder().build());
                case "InstanceProfileCredentialsProvider" -> chain.add(InstanceProfileCredentialsProvider.create());
                case "IAMInstanceCredentialsProvider", "EC2ContainerCredentialsProviderWrapper" -> {
                    chain.add(ContainerCredentialsProvider.builder().build());
                    chain.add(InstanceProfileCredentialsProvider.create());
                }
                case "DefaultAWSCredentialsProviderChain", "DefaultCredentialsProvider" ->
                    chain.add(DefaultCredentialsProvider.builder().build());
                case "AssumedRoleCredentialProvider" ->
                    throw S3Properties.invalid(name + " needs 's3.assumed.role.arn', and other keys to assume it with");
                default ->
                    throw new SkiffException(
                            ErrorCode.UNSUPPORTED,
                            "The property 's3." + listProperty + "' names " + name + ", which Skiff does not have");
            }
        }
        if (chain.isEmpty()) {
            throw S3Properties.invalid(
                    "The property 's3." + listProperty + "' asks for 's3.access-key' and 's3.secret-key'");
        }
        return AwsCredentialsProviderChain.builder().credentialsProviders(chain).build();
    }

    /** Another cloud gets the keys that were given for it, and never those that the machine has for AWS. */
    static AwsCredentialsProvider ofOtherCloud(S3Properties properties) {
        String listed = properties.find("credentials.provider").orElse("");
        for (String name : listed.split("[,\\s]+", -1)) {
            if (!name.matches("|(.*\\.)?(Simple|Temporary|Aliyun|BasicSession|SessionToken)Credentials?Provider")) {
                throw properties.unsupported("credentials.provider", ", which names " + name);
            }
        }
        return givenKeys(properties)
                .orElseThrow(() -> S3Properties.invalid(properties.provider() + " needs the properties "
                        + properties.quoted("access.key") + " and " + properties.quoted("secret.key")));
    }

    static Optional<AwsCredentialsProvider> givenKeys(S3Properties properties) {
        Optional<String> key = properties.find("access.key");
        Optional<String> secret = properties.find("secret.key");
        if (key.isPresent() != secret.isPresent()) {
            throw S3Properties.invalid("The properties " + properties.quoted("access.key") + " and "
                    + properties.quoted("secret.key") + " go together, but only one is set");
        }
        if (key.isEmpty() || secret.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> token = properties.find("session.token");
        return Optional.of(StaticCredentialsProvider.create(
                token.isPresent()
                        ? AwsSessionCredentials.create(key.get(), secret.get(), token.get())
                        : AwsBasicCredentials.create(key.get(), secret.get())));
    }
}
