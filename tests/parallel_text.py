"""Twelve ordinary sentences in four languages."""

_ROWS = """\
The ferry left the harbour an hour late.
Die Fähre verließ den Hafen mit einer Stunde Verspätung.
Le ferry a quitté le port avec une heure de retard.
フェリーは一時間遅れて港を出ました。

Nobody complained.
Niemand beschwerte sich.
Personne ne s'est plaint.
誰も文句を言いませんでした。

My grandmother keeps her old letters in a wooden box under the stairs.
Meine Großmutter bewahrt ihre alten Briefe in einer Holzkiste unter der Treppe auf.
Ma grand-mère garde ses vieilles lettres dans une boîte en bois sous l'escalier.
祖母は古い手紙を階段の下の木箱にしまっています。

Would you like some more tea?
Möchtest du noch etwas Tee?
Veux-tu encore un peu de thé ?
お茶をもう少しいかがですか。

The council has decided to close the bridge to cars for the whole summer.
Der Stadtrat hat beschlossen, die Brücke den ganzen Sommer für Autos zu sperren.
Le conseil a décidé de fermer le pont aux voitures pendant tout l'été.
市議会は夏の間ずっと橋を車両通行止めにすることを決めました。

When the snow finally melted, we found the lost glove beside the garden gate.
Als der Schnee endlich schmolz, fanden wir den verlorenen Handschuh am Gartentor.
Quand la neige a enfin fondu, nous avons retrouvé le gant perdu près du portail.
雪がようやく解けたとき、私たちは庭の門のそばでなくした手袋を見つけました。

It is cold today.
Heute ist es kühl.
Il fait froid aujourd'hui.
今日は寒いです。

Prices for bread and milk rose again in March.
Die Preise für Brot und Milch sind im März erneut gestiegen.
Les prix du pain et du lait ont encore augmenté en mars.
パンと牛乳の値段が三月にまた上がりました。

She plays the violin in a small orchestra that rehearses every Thursday evening.
Sie spielt Geige in einem kleinen Orchester, das jeden Donnerstagabend übt.
Elle joue du violon dans un petit orchestre qui répète tous les jeudis soir.
彼女は毎週木曜の夜に練習する小さな楽団でバイオリンを弾いています。

Turn left at the church.
Biegen Sie an der Kirche links ab.
Tournez à gauche à l'église.
教会で左に曲がってください。

Our teacher explained why the moon changes its shape.
Unser Lehrer erklärte, warum der Mond seine Form ändert.
Notre professeur a expliqué pourquoi la lune change de forme.
先生は月の形が変わる理由を説明しました。

Good night, everyone!
Gute Nacht, alle zusammen!
Bonne nuit à tous !
みなさん、おやすみなさい。
"""
ENGLISH, GERMAN, FRENCH, JAPANESE = map(
    list, zip(*map(str.splitlines, _ROWS.split("\n\n")), strict=True)
)


def dropped(lines, sentence):
    """Leave a sentence out, as a script might, and make up the number with a blank line."""
    return [*lines[: sentence - 1], *lines[sentence:], ""]
