<!DOCTYPE document [<!ENTITY id "case">]>
<document xmlns="https://uwmd.org/ns/document/2" envelope-version="2.0" format-version="3.0"><value type="object">
 <member name-json='"envelope_version"'><value type="string">"2.0"</value></member>
 <member name-json='"format_version"'><value type="string">"3.0"</value></member>
 <member name-json='"frontmatter"'><value type="object">
  <member name-json='"uw_version"'><value type="string">"3.0"</value></member>
  <member name-json='"deal_id"'><value type="string">"&id;"</value></member>
  <member name-json='"deal_name"'><value type="string">"Caf\u00e9 &lt;&amp;&gt; \ud83c\udfe2\u000a"</value></member>
  <member name-json='"rate"'><value type="number">0.5</value></member>
  <member name-json='"none"'><value type="null"/></member></value></member>
 <member name-json='"sections"'><value type="object"></value></member>
 <member name-json='"pipeline_log"'><value type="array"></value></member>
 <member name-json='"custom_calculations"'><value type="array"></value></member>
 <member name-json='"custom_scenarios"'><value type="array"></value></member>
 <member name-json='"extensions"'><value type="object"></value></member>
 <member name-json='"superseded"'><value type="object"></value></member>
 <member name-json='"semantic_digest"'><value type="string">"sha256:dde8f8019416861549af1cc954eaad4c50d0bd58c8177a9ed1b7237118ebc15d"</value></member></value></document>
