package dev.skiff.storage.catalog.rest;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Settings for stores, as a server may change them. Of its settings only keys, addresses and encryption count, and only for a
 * kind of store whose keys it brings too. The user's keys to that kind are then left out, so they never sign a request to an
 * address of the server's choice. It holds secrets, so this is no record.
 */
final class StoreSettings {
    private static final Pattern NAME = Pattern.compile("(?:hadoop\\.)?(?:fs\\.)?(s3|oss|obs|cosn|gs)a?\\.(.+)");

    // These match what follows the store's name, in lower case and without dots and dashes.
    private static final Pattern KEY_ID = Pattern.compile("accesskey(id)?|userinfosecretid");
    private static final Pattern KEY_SECRET = Pattern.compile("(userinfo)?secretkey|accesskeysecret");
    private static final Pattern FOLLOWED = Pattern.compile(KEY_ID + "|" + KEY_SECRET
            + "|(userinfo)?(session|security)token|endpoint|(bucket|endpoint)?region|bucketendpointsuffix|pathstyleaccess"
            + "|connectionsslenabled|serversideencryption(algorithm|keyid)?|encryptionalgorithm");
    private static final Pattern IDENTITY =
            Pattern.compile("(?!.*encryption).*(key|secret|token|credential|assumed|auth).*");
    private static final Pattern ADDRESS = Pattern.compile(".*(endpoint|region).*");
    private static final Pattern ENCRYPTION_KEY = Pattern.compile(".*encryption.*key");

    /** Empty values that keep Hadoop's site files from adding an identity of the user's to the server's keys. */
    private static final List<String> S3_IDENTITY =
            List.of("s3.session.token", "s3.aws.credentials.provider", "s3.assumed.role.arn");

    /** A setting's name, whichever way it is spelt. */
    private record Name(String store, String setting) {
        static Name of(String name) {
            Matcher parts = NAME.matcher(name);
            return parts.matches()
                    ? new Name(
                            parts.group(1),
                            parts.group(2).replaceAll("[._-]", "").toLowerCase(Locale.ROOT))
                    : new Name("", name);
        }

        boolean is(Pattern kind) {
            return !store.isEmpty() && kind.matcher(setting).matches();
        }
    }

    private final Map<String, String> values;

    StoreSettings(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    Map<String, String> values() {
        return values;
    }

    /** The server's settings count only for stores to which the user has no keys, and where the user says nothing. */
    StoreSettings withDefaults(Map<String, String> sent) {
        Set<String> own = storesWithKeys(values);
        Set<Name> set = values.keySet().stream().map(Name::of).collect(Collectors.toSet());
        Map<String, String> rest = new HashMap<>(sent);
        rest.keySet()
                .removeIf(key -> own.contains(Name.of(key).store())
                        || (set.contains(Name.of(key)) && !Name.of(key).is(IDENTITY)));
        return withOverrides(rest);
    }

    StoreSettings withOverrides(Map<String, String> sent) {
        Set<String> stores = storesWithKeys(sent);
        Map<String, String> taken = new HashMap<>(sent);
        taken.keySet().removeIf(key -> !isFollowed(key, stores));
        Set<Name> names = taken.keySet().stream().map(Name::of).collect(Collectors.toSet());
        boolean redirects = names.stream().anyMatch(name -> name.is(ADDRESS));
        // A customer's key travels with each request, whereas any other is only named.
        boolean hidesKey = redirects
                && values.values().stream().anyMatch(value -> value.strip().equalsIgnoreCase("SSE-C"));
        Map<String, String> all = new HashMap<>(values);
        all.keySet().removeIf(key -> {
            Name name = Name.of(key);
            return names.contains(name)
                    || (stores.contains(name.store()) && (name.is(IDENTITY) || (hidesKey && name.is(ENCRYPTION_KEY))));
        });
        if (stores.contains("s3")) {
            S3_IDENTITY.stream().filter(key -> !names.contains(Name.of(key))).forEach(key -> all.put(key, ""));
        }
        all.putAll(taken);
        return new StoreSettings(all);
    }

    /** The names of the settings for stores that would not count, and that the user has not made a choice on. */
    List<String> unfollowed(Map<String, String> sent) {
        Set<String> stores = storesWithKeys(sent);
        Set<Name> set = values.keySet().stream().map(Name::of).collect(Collectors.toSet());
        return sent.keySet().stream()
                .filter(key ->
                        !Name.of(key).store().isEmpty() && !isFollowed(key, stores) && !set.contains(Name.of(key)))
                .toList();
    }

    private static boolean isFollowed(String key, Set<String> storesWithKeys) {
        Name name = Name.of(key);
        return storesWithKeys.contains(name.store()) && name.is(FOLLOWED);
    }

    private static Set<String> storesWithKeys(Map<String, String> settings) {
        Set<String> stores = storesWith(KEY_ID, settings);
        stores.retainAll(storesWith(KEY_SECRET, settings));
        return stores;
    }

    private static Set<String> storesWith(Pattern kind, Map<String, String> settings) {
        return settings.entrySet().stream()
                .filter(setting -> !setting.getValue().isBlank())
                .map(setting -> Name.of(setting.getKey()))
                .filter(name -> name.is(kind))
                .map(Name::store)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
