package dev.skiff.storage.catalog.rest;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * One call to the server.
 *
 * @param path encoded
 * @param query not encoded
 * @param body empty for none
 */
record Request(String method, String path, SortedMap<String, String> query, String body) {
    /** Form encoding, as in Paimon. A name of dots alone would otherwise lead to another resource. */
    static String encode(String text) {
        return text.equals(".") || text.equals("..")
                ? text.replace(".", "%2E")
                : URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    static Request get(String path, Map<String, String> query) {
        return new Request("GET", path, new TreeMap<>(query), "");
    }

    /** The question about a table's filter and masks is a POST too. */
    boolean onlyReads() {
        return method.equals("GET") || path.matches(".*/databases/[^/]+/tables/[^/]+/auth");
    }

    /** The parameters in the order of their names, with their values in the given form. */
    String queryText(UnaryOperator<String> form) {
        return query.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + form.apply(parameter.getValue()))
                .collect(Collectors.joining("&"));
    }

    String target() {
        return query.isEmpty() ? path : path + "?" + queryText(Request::encode);
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
