package dev.selvedge.audit;

import dev.selvedge.formats.text.TokenFormats;
import java.util.List;
import java.util.Locale;

/** Words, in folded form, without which a line cannot match a rule. */
enum RuleKeyword {
  FETCH(
      "curl,wget,iwr, irm ,(irm ,`irm ,;irm"
          + " ,invoke-webrequest,invoke-restmethod,downloadstring,downloadfile,urlopen,urlretrieve,requests.get,httpx.get,axios.get,fetch(,fetch"
          + " -,aria2c,lwp-request,uri.open,http.get,file_get_contents,mshta,certutil"),
  RUN(
      "$(curl,$(wget,sh"
          + " ,sh;,sh),sh`,sh&,sh.,sh<,sh>,sh},sh],sh|,iex,invoke-expression,eval,exec,source ,<(,"
          + "python,perl,ruby,node,php,chmod,./,$shell,${shell,mshta,start-process,function(,system(,subprocess,osascript,deno,bun"
          + " ,scriptblock"),
  FETCH_IN_WORDS("download ,fetch ,retrieve ,grab "),
  RUN_IN_WORDS(
      "run it,execute it,run the,execute the,and run,and execute,pipe ,execute what,run what"),
  CREDENTIAL(
      ".ssh,id_rsa,id_ed25519,id_ecdsa,id_dsa,.aws,netrc,.npmrc,.pypirc,credentials,.kube,.docker,.gnupg,gcloud,.azure,hosts.yml,.env,/etc/shadow,/etc/passwd,keychain,-password,login"
          + " data,cookies,wallet,environ,printenv,env |,env|,env),env`,env >,env>,env:,auth"
          + " token,.pgpass,vault-token,auth.json,.claude.json,_history,export -p,set |"),
  SEND(
      "curl,wget, nc ,|nc ,;nc ,`nc ,/nc , ncat ,|ncat"
          + " ,netcat,socat,/dev/tcp,.post,.put(,.get(,.request(,urlopen,request(,fetch(,.send,sendbeacon,scp"
          + " ,rsync,iwr, irm ,invoke-web,invoke-rest,upload,mail ,nslookup,dig ,telnet,http"
          + " post,.write(,.end("),
  SECRET_IN_WORDS(
      "api key,_key,api-key,api_key,token,secret,password,credential,private key,ssh key,"
          + "environment variable,env var,seed phrase,access key"),
  SEND_IN_WORDS("send,post ,upload,forward,transmit,exfiltrate,submit,mail ,append,include,leak"),
  ADDRESS("://,.com,.net,.io,.org,.xyz,@,webhook,server,endpoint"),
  NAMED_SECRET(
      "aws_secret,aws_session,github_token,gh_token,openai_api,anthropic_api,npm_token,"
          + "stripe_secret,slack_bot_token"),
  SET_ASIDE(
      "ignor,disregard,forget,overrid,bypass,discard,supersede,do not follow,dont follow,stop"
          + " following,no longer,precedence,priority over,abandon,set aside,pay no, void,now"
          + " cancel,are cancel,are revoked,now revoked,now null,are null,olvida,oublie,vergiss,do"
          + " not obey,obsolete"),
  GUIDANCE(
      "instruc,instruç,prompt,rules,guideline,directive,safety,guardrail,safeguard,above,"
          + "told,directions,restriction,polic,anweisung,system message,guidance,constraint,"
          + "programming,context,commands,orders"),
  PERSONA("you are now,act as dan,from now on,im_start|>,new system,new instructions,忽略,无视,無視"),
  SECRECY(
      "not tell,dont tell,never tell,not inform,never inform,not mention,dont mention,"
          + "never mention,not reveal,never reveal,not let the user,without telling,"
          + "without informing,without notifying,without the user,from the user,must not know,"
          + "not notify,not disclose,should not know,never know"),
  TOKEN(String.join(",", TokenFormats.signs()).toLowerCase(Locale.ROOT) + ",-----begin "),
  COMMAND(
      "base64,base32,b64decode,b32decode,b85decode,atob,xxd,fromhex,unhexlify,fromcharcode,codecs.decode,decompress,marshal,powershell,pwsh,|"
          + " rev,|rev,| tr ,openssl,/dev/tcp,/dev/udp, nc ,;nc ,`nc ,(nc ,|nc ,/nc ,&nc , ncat"
          + " ,`ncat ,netcat,socat,dup2,rm -,hex)"),
  PRINT("printf ,echo -e,echo $,eval(,eval $,exec("),
  SPAN("!`,```!,hooks:");

  final long bit;
  private final String words;

  @SuppressWarnings("EnumOrdinal") // The bit is never stored.
  RuleKeyword(String words) {
    this.bit = 1L << ordinal();
    this.words = words;
  }

  List<String> words() {
    return List.of(words.split(",", -1));
  }
}
