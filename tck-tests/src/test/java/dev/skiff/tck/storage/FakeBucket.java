package dev.skiff.tck.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import software.amazon.awssdk.utils.Md5Utils;

/** The objects of a {@link FakeS3}, and its answers to the requests that it lets through. */
final class FakeBucket {
    /** Fewer than a client asks for, as a store may give, so that every test pages. */
    private static final int PAGE_KEYS = 40;

    private final Cloud cloud;
    private final NavigableMap<String, Stored> objects = new TreeMap<>();
    private final Map<String, byte[]> uploads = new HashMap<>();

    /** Error codes, each for the next batch that deletes its key. */
    final Map<String, String> undeletable = new ConcurrentHashMap<>();

    volatile boolean honoursConditions = true;
    volatile boolean encrypts = true;
    /** How many bytes each stored one stands for in a HEAD and a copy, so that a small object passes for a huge one. */
    volatile long scale = 1;

    /** @param headers those of its PUT that a HEAD gives back */
    private record Stored(byte[] content, Map<String, String> headers, Instant written) {}

    record Answer(int status, byte[] body) {
        static Answer xml(String text) {
            return new Answer(200, text.getBytes(UTF_8));
        }

        static Answer error(int status, String code) {
            return error(status, code, "refused");
        }

        static Answer error(int status, String code, String message) {
            return new Answer(
                    status,
                    "<Error><Code>%s</Code><Message>%s</Message></Error>"
                            .formatted(code, message)
                            .getBytes(UTF_8));
        }
    }

    FakeBucket(Cloud cloud) {
        this.cloud = cloud;
    }

    void age(Duration time) {
        objects.replaceAll((key, object) ->
                new Stored(object.content(), object.headers(), object.written().minus(time)));
    }

    int openUploads() {
        return uploads.size();
    }

    Answer answer(HttpExchange exchange, String key, Map<String, String> query, byte[] body) {
        String objection = cloud.objection(exchange.getRequestHeaders(), query);
        if (objection != null) {
            return Answer.error(400, objection);
        }
        if (query.containsKey("delete")) {
            return Md5Utils.md5AsBase64(body)
                            .equals(exchange.getRequestHeaders().getFirst("Content-MD5"))
                    ? deleteBatch(new String(body, UTF_8))
                    : Answer.error(400, "BadDigest");
        }
        if (key.isEmpty()) {
            return list(query);
        }
        if (query.containsKey("uploads") || query.containsKey("uploadId")) {
            return upload(exchange, key, query.containsKey("uploads"), body);
        }
        return switch (exchange.getRequestMethod()) {
            case "PUT" -> put(exchange, key, body);
            case "DELETE" ->
                objects.remove(key) == null && cloud == Cloud.GCS
                        ? Answer.error(404, "NoSuchKey")
                        : new Answer(204, new byte[0]);
            default -> get(exchange, objects.get(key));
        };
    }

    private Answer put(HttpExchange exchange, String key, byte[] body) {
        Headers headers = exchange.getRequestHeaders();
        if (honoursConditions && headers.containsKey(cloud.condition) && objects.containsKey(key)) {
            return Answer.error(cloud.takenStatus, cloud.takenCode);
        }
        if (headers.containsKey(cloud.headerPrefix() + "copy-source")) {
            Stored original = copySource(headers);
            if (original == null) {
                return Answer.error(404, "NoSuchKey");
            }
            if (original.content().length * scale > cloud.largestCopy()) {
                return Answer.error(400, "EntityTooLarge");
            }
            objects.put(key, original);
            return Answer.xml("<CopyObjectResult/>");
        }
        Map<String, String> kept = new HashMap<>();
        headers.forEach((name, values) -> {
            if (name.contains("-meta-") || (encrypts && name.contains("-encryption"))) {
                kept.put(name, values.get(0));
            }
        });
        objects.put(key, new Stored(body, kept, Instant.now()));
        return Answer.xml("");
    }

    private Stored copySource(Headers headers) {
        return objects.get(URLDecoder.decode(headers.getFirst(cloud.headerPrefix() + "copy-source"), UTF_8)
                .split("/", 2)[1]);
    }

    private Answer get(HttpExchange exchange, Stored object) {
        if (object == null) {
            return Answer.error(404, "NoSuchKey");
        }
        Headers told = exchange.getResponseHeaders();
        object.headers().forEach(told::add);
        told.add("ETag", "\"" + object.written() + "\"");
        if (exchange.getRequestMethod().equals("HEAD")) {
            told.add("Content-Length", Long.toString(object.content().length * scale));
            told.add(
                    "Last-Modified",
                    DateTimeFormatter.RFC_1123_DATE_TIME.format(object.written().atZone(ZoneOffset.UTC)));
        }
        String range = exchange.getRequestHeaders().getFirst("Range");
        if (range == null) {
            return new Answer(200, object.content());
        }
        byte[] part = slice(object, range, 1);
        return part.length == 0 ? Answer.error(416, "InvalidRange") : new Answer(206, part);
    }

    private static byte[] slice(Stored object, String range, long scale) {
        String[] bounds = range.split("[=-]");
        int to = (int) Math.min(object.content().length, (Long.parseLong(bounds[2]) + 1) / scale);
        return Arrays.copyOfRange(object.content(), (int) Math.min(to, Long.parseLong(bounds[1]) / scale), to);
    }

    private Answer upload(HttpExchange exchange, String key, boolean starts, byte[] body) {
        if (starts) {
            uploads.put(key, new byte[0]);
            return Answer.xml("<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>");
        }
        byte[] sent = uploads.remove(key);
        if (sent == null) {
            return Answer.error(404, "NoSuchUpload");
        }
        if (exchange.getRequestMethod().equals("POST")) {
            objects.put(key, new Stored(sent, Map.of(), Instant.now()));
            return Answer.xml("<CompleteMultipartUploadResult/>");
        }
        String copied = exchange.getRequestHeaders().getFirst("x-amz-copy-source-range");
        if (exchange.getRequestMethod().equals("PUT")) {
            byte[] part = copied == null ? body : slice(copySource(exchange.getRequestHeaders()), copied, scale);
            byte[] longer = Arrays.copyOf(sent, sent.length + part.length);
            System.arraycopy(part, 0, longer, sent.length, part.length);
            uploads.put(key, longer);
        }
        return Answer.xml(copied == null ? "" : "<CopyPartResult><ETag>part</ETag></CopyPartResult>");
    }

    private Answer deleteBatch(String request) {
        List<String> keys = Pattern.compile("<Key>(.*?)</Key>")
                .matcher(request)
                .results()
                .map(key -> key.group(1).replace("&lt;", "<").replace("&amp;", "&"))
                .toList();
        if (keys.size() > 1000) {
            return Answer.error(400, "MalformedXML");
        }
        StringBuilder xml = new StringBuilder("<DeleteResult>");
        for (String key : keys) {
            String code = undeletable.remove(key);
            if (code == null) {
                objects.remove(key);
            } else {
                xml.append("<Error><Key>%s</Key><Code>%s</Code><Message>refused</Message></Error>"
                        .formatted(escape(key), code));
            }
        }
        return Answer.xml(xml + "</DeleteResult>");
    }

    private Answer list(Map<String, String> query) {
        boolean byToken = query.containsKey("list-type") && cloud.hasSecondListing();
        String prefix = query.getOrDefault("prefix", "");
        boolean delimited = query.containsKey("delimiter");
        String last = query.get(byToken ? "continuation-token" : "marker");
        StringBuilder xml = new StringBuilder("<ListBucketResult><Name>" + Store.BUCKET + "</Name>");
        for (int room = Math.min(PAGE_KEYS, Integer.parseInt(query.get("max-keys"))); ; room--) {
            boolean afterFolder = delimited && last != null && last.endsWith("/") && !last.equals(prefix);
            String key = last == null
                    ? objects.ceilingKey(prefix)
                    : objects.higherKey(afterFolder ? last + Character.MAX_VALUE : last);
            if (key == null || !key.startsWith(prefix)) {
                break;
            }
            if (room == 0) {
                xml.append("<IsTruncated>true</IsTruncated>");
                if (byToken || delimited) {
                    xml.append("<%1$s>%2$s</%1$s>"
                            .formatted(byToken ? "NextContinuationToken" : "NextMarker", escape(last)));
                }
                break;
            }
            String folder = delimited ? key.substring(0, key.indexOf('/', prefix.length()) + 1) : "";
            if (folder.isEmpty()) {
                xml.append("<Contents><Key>%s</Key><Size>%d</Size><LastModified>%s</LastModified></Contents>"
                        .formatted(
                                escape(key),
                                objects.get(key).content().length,
                                objects.get(key).written()));
            } else {
                xml.append("<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>".formatted(escape(folder)));
            }
            last = folder.isEmpty() ? key : folder;
        }
        return Answer.xml(xml + "</ListBucketResult>");
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
