# A stdio server without tools. It starts no other process, so the benchmark measures only the probe.
while IFS= read -r request; do
  case $request in *'"id":'*) ;; *) continue ;; esac
  id=${request#*'"id":'}
  case $request in
    *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"instant","version":"1"}}' ;;
    *'"tools/list"'*) reply='"result":{"tools":[]}' ;;
    *) reply='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$reply"
done
