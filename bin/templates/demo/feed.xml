<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language() }}">
  <id>{{ site.origin() }}/</id>
  <title>{{ site.publication.title }}</title>
  <subtitle>{{ site.publication.about }}</subtitle>
  <link href="{{ site.origin() }}/"/>
  <updated>{{ site.opened }}</updated>
  {%- for post in site.posts() %}
  <entry>
    <id>{{ post.url }}</id>
    <title>{{ post.article.title }}</title>
    <link href="{{ post.url }}"/>
    <published>{{ post.published }}</published>
    <updated>{{ post.published }}</updated>
    {%- if let Some(audio) = post.audio %}
    <link rel="enclosure" type="audio/wav" length="{{ chimes::WAV_BYTES }}" href="{{ audio }}"/>
    {%- endif %}
    <content type="html">
      {%- if !site.publication.previews %}{% if let Some(picture) = post.picture -%}
      &lt;img src="{{ picture }}" alt="" width="1200" height="675"&gt;
      {%- endif %}{% endif -%}
      {% if site.publication.teasers %}{{ post.article.teaser() }}{% else %}{{ post.article.body }}{% endif -%}
    </content>
  </entry>
  {%- endfor %}
</feed>
