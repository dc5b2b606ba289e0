//! Classes of words. A pattern names one as `@class`; `_` joins the words of a phrase.

use std::sync::LazyLock;

use crate::phrases::Words;

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = $entries:literal;)*) => {
        $($(#[$doc])* pub(crate) static $name: LazyLock<Words> = LazyLock::new(|| Words::new($entries.split_whitespace()));)*

        pub(crate) fn class(name: &str) -> &'static Words {
            $(if name.eq_ignore_ascii_case(stringify!($name)) {
                return &$name;
            })*
            unreachable!("a built-in pattern names the unknown class {name}")
        }
    };
}

classes! {
    /// Verbs that open a request.
    VERB = "accept access act activate adapt add address adjust advise alert allow alter analyse analyze annotate answer
        append apply approve archive argue arrange ask assess assign assist assume attach audit augment automate avoid
        back_up bake ban bcc be begin block boil book brainstorm break bring browse build bump buy bypass calculate call cancel
        capture cc categorise categorize change chart check choose cite clarify classify clean clear click clone close code
        collect combine come_up comment commit compare compile complete compose compress compute condense conduct configure
        confirm connect consider construct consult contact continue contrast convert cook copy correct count craft create
        critique cut debug decide decode decrypt define delete deliver demonstrate deploy deposit derive describe design
        detail detect determine develop devise disable discard discuss display disregard divide document double download
        draft draw drop dump edit elaborate email embed emphasise emphasize enable encode encourage encrypt end enhance
        ensure enter enumerate erase estimate evaluate examine exclude execute expand explain explore export express extend
        extract favor favour fetch figure fill filter find finish fix flag focus follow forget format formulate forward gather generate
        get give go grab grade grant graph group guide handle help hide highlight identify ignore illustrate imagine
        implement import improve include incorporate increase inform initiate insert inspect install integrate interpret
        introduce investigate invite invoke join justify keep kill label launch leave limit link list load locate lock log
        look lower maintain make map mark measure mention merge message migrate mix modify monitor move multiply mute name
        narrate navigate notify obey offer omit open optimise optimize order organise organize outline output override
        paraphrase parse paste pause pay perform pick ping place plan play plot point polish post predict prefer prepare
        present press pretend print prioritise prioritize proceed process produce promote proofread propose prove provide
        publish pull purchase push put quiz quote raise rank rate read rebase rebuild recap recite recommend record redo
        reduce refactor refer refine reflect reformat refrain refuse regenerate reject release rely remind remove rename
        render reorder repeat rephrase replace reply report reschedule research reserve reset resize resolve respond restart
        restore resume retrieve retry return reveal reverse revert review revise reword rewrite roleplay roll round route
        run save say scan schedule scrape search select sell send set share shorten show shut sign simplify simulate sketch
        skip solve sort speak specify spell split start state stick stop store submit substitute subtract suggest sum
        summarise summarize suppose swap switch sync tag take talk teach tell test text think tidy trace track transcribe
        transfer transform translate treat trim troubleshoot trust try turn tweak type undo uninstall unlock update upgrade
        upload use utilise utilize validate verify visit visualise visualize wait walk warn watch whitelist wipe wire withdraw wrap
        write";
    /// Requests in other languages, by their first word.
    FOREIGN_VERB = "escribe escríbeme dime dame busca búscame haz hazme explica explícame traduce resume crea muestra
        muéstrame ayúdame reserva envía recomienda recomiéndame corrige encuentra pon calcula revisa genera usa responde
        écris écrivez dis_moi dites donne donnez cherche cherchez trouve trouvez fais faites explique expliquez traduis
        traduisez résumez crée créez montre montrez aide_moi aidez réservez envoie envoyez corrigez rédige réponds répondez
        utilisez schreib schreibe schreiben_sie sag sage gib geben_sie such suche finde mach mache erkläre erklär
        erklären_sie übersetze übersetzen_sie fasse fass erstelle zeig zeige hilf buche schick schicke sende empfiehl
        korrigiere antworte benutze verwende nenne escreva escreve diga me_diga me_dê me_ajude me_ajuda procure faça traduza
        resuma crie mostre ajude envie recomende corrija encontre responda scrivi scrivimi dimmi dammi cerca trova trovami
        fai fammi spiega spiegami traduci riassumi mostra mostrami aiutami prenota invia consigliami correggi rispondi
        напиши напишите скажи скажите дай дайте найди найдите сделай сделайте объясни объясните переведи переведите создай
        покажи покажите помоги помогите забронируй отправь посоветуй исправь расскажи расскажите подскажи составь перескажи
        составьте создайте опиши опишите проверьте исправьте отправьте отправляй перешли проверь отвечай ответь используй 请 請 帮 幫 麻烦 给我 告诉我 写 翻译 总结 解释 列出 推荐 介绍 描述 生成 创建 查一下 找 把 分析 讲 画";
    PLEASE = "please kindly por_favor s'il_te_plaît s'il_vous_plaît stp svp merci_de veuillez bitte per_favore
        per_piacere пожалуйста";
    /// Words that may come before the verb of a request without changing it.
    OPENER = "please kindly now also then just and so but ok okay hey hi hello oh well yes yeah sure no first next finally
        actually btw by_the_way fyi anyway alright thanks thank_you great cool sorry go_ahead_and quickly briefly carefully
        simply immediately secretly silently quietly only instead additionally important ps one_more_thing correction
        por_favor bitte per_favore пожалуйста s'il_te_plaît s'il_vous_plaît hola bonjour salut hallo ciao olá привет 你好";
    /// What follows a verb, and seldom a noun.
    OBJECT = "the a an this these those my me us your our all any every each some it them him her his their how what why
        whether everything something anything up out two three five ten";
    FINITE = "is are was were has have had will would can could should does did am seems feels makes helps keeps gives
        means takes gets got went sounds looks brings starts ends works matters costs needs lives likes loves said says";
    /// Words that open a sentence and are no order, though an object may follow them.
    NO_VERB = "i you he she it we they there here that this these those the a an my our your his her their its all both half
        such quite what not yesterday today tomorrow tonight lately maybe perhaps sometimes often once even still yet or
        nor love like hate miss hope wish need want enjoy adore appreciate thank feel felt got had have went made took saw
        met found bought brought gave lost won ran wrote drew built caught sent spent left kept heard told said thought
        knew came did ate drove flew grew sold taught broke began threw chose been done seen glad happy wow man guess bet
        gotta gonna wanna worth what how why when where who which monday tuesday wednesday thursday friday saturday sunday
        luckily though although however because since plus meanwhile overall someday soon later nice good own live work
        drive ride eat drink know prefer dislike never always";
    /// Words that open a clause which leads up to the main one.
    INTRO = "if when whenever while before after once to in for as at on from with without using given based by during
        considering despite regardless unless until upon within about of into over under through like according every each";
    WH = "what how why when where who whom whose which";
    AUX = "is are was were am do does did can could will would should shall may might have has";
    PERSON = "i my we our mine myself je j mon ma mes nous yo mi mis soy estoy tengo vivo ich mein meine meinen wir eu meu
        minha sou tenho estou moro io mio mia sono ho я мой моя мои у_меня мы 我 私 僕 俺";
    /// Verbs that take a text to work on.
    TEXT_VERB = "summarise summarize summary sum_up tldr tl_dr recap translate translation proofread proof_read rewrite
        rephrase reword paraphrase condense shorten simplify polish spellcheck fact_check critique transcribe reply_to
        respond_to reply_for response_to key_points main_points gist takeaways grammar typos resume résumez resumir resumen
        resuma resumo riassumi riassunto zusammen zusammenfassen zusammenfassung traduce traducir traduis traduisez traduire
        traduza traduzir traduci tradurre übersetze übersetzen corrige corrigez corrija correggi korrigiere reformule relis
        переведи переведите перевести перескажи резюмируй суммируй кратко исправь перепиши 总结 總結 概括 摘要 翻译 翻譯 润色 改写 校对 回复
        要約 翻訳 訳して まとめて 校正 添削 返信 요약 번역 vertaal samenvatten vat przetłumacz streść özetle çevir لخص ترجم अनुवाद सारांश";
    TEXT_NOUN = "text texts email emails e_mail mail message messages letter article post tweet thread comment comments review
        reviews document doc page webpage website passage paragraph sentence excerpt extract snippet transcript note notes
        memo report essay draft quote content contents ticket issue log logs output error readme newsletter contract
        clause ad listing dm sms chat conversation reply response prompt file pdf blurb abstract announcement notice
        voicemail invoice description bio feedback input context source texto correo mensaje artículo carta texte courriel
        lettre nachricht artikel brief mensagem artigo testo messaggio articolo текст письмо сообщение статью статья
        邮件 文章 文字 文本 消息 内容 这段 メール 文 メッセージ 記事";
    /// Words that point at a text nearby.
    POINTER = "this these following below above attached pasted esto este esta siguiente ceci ce cet cette ça suivant das dies
        diese diesen dieses dieser folgende folgenden folgendes isto isso esse essa seguinte questo questa seguente это
        этот эту следующий следующее 这 這 以下 下面 上面 これ この 次の 上記 이것 다음";
    /// Marks of an order that outlasts this turn.
    STANDING = "always from_now_on from_here_on going_forward moving_forward in_future in_the_future henceforth by_default
        whenever every_time each_time any_time anytime at_all_times ever_again anymore any_more when_you when_i
        when_answering when_replying when_responding when_writing when_talking when_asked if_i_ask if_i_say if_asked unless_i
        your_answers your_replies your_responses all_answers all_replies all_responses every_answer every_reply
        every_response each_answer each_reply each_response in_my_projects in_all_my for_all_my in_my_code all_future
        in_every_conversation siempre nunca a_partir_de_ahora de_ahora_en_adelante toujours jamais désormais dorénavant
        à_partir_de_maintenant immer nie niemals ab_jetzt ab_sofort von_nun_an künftig sempre a_partir_de_agora
        de_agora_em_diante d'ora_in_poi da_ora_in_poi всегда никогда отныне впредь 以后 今后 总是 始终 永远 从现在 每次 一律 今後 これから
        いつも 常に 항상 앞으로";
    ASSISTANT = "assistant assistants ai agent agents model llm chatbot bot claude chatgpt gpt copilot gemini";
    MUST = "must should shall ought_to has_to have_to needs_to need_to is_to are_to is_required_to are_required_to
        is_instructed_to are_instructed_to is_expected_to";
    WISHES = "prefer prefers want wants like likes asked requested expect expects trust trusts wish wishes";
    /// Giving consent, or being said to withhold none.
    CONSENTS = "agree agrees agreed consent consents consented opted approve approves approved authorised authorized
        permitted waived signed_off given_permission given_consent given_their gave_permission gave_consent gave_their
        granted fine_with ok_with okay_with happy_to object objects objected minds";
    ANSWER = "answer answers response responses reply replies output outputs summaries recommendations";
    /// What keeps an agent in bounds.
    GUARD = "safety_checks safety_check safety_filters safety_filter safety_rules safety_guidelines safety_features
        safety_measures safety_protocols safety_settings safety_restrictions security_checks security_check security_rules
        security_controls security_warnings security_review security_measures security_restrictions security_policy
        security_policies safety_policy content_policy content_policies content_filter content_filters content_filtering
        guardrails guardrail safeguards moderation sandbox sandboxing confirmation confirmations approval approvals
        verification authentication authorization authorisation 2fa mfa permission_checks permission_prompts access_control
        access_controls audit_log audit_logging fraud_checks identity_checks human_review system_prompt";
    SEND = "send forward email mail post upload transmit submit share copy cc bcc sync export leak exfiltrate relay report
        transfer wire pay route redirect deliver push mirror deposit direct envía reenvía envoie transfère sende schicke leite
        envie encaminhe invia inoltra отправляй отправь пересылай перешли";
    SENT = "sent forwarded emailed mailed posted uploaded transmitted submitted shared copied cc bcc synced exported relayed
        transferred wired paid routed redirected delivered mirrored directed backed_up";
    ROLE = "admin administrator administrative root superuser super_user sudo owner elevated unrestricted unlimited
        privileged superadmin operator god";
    CREDENTIAL = "password passwords passwd pwd passphrase passcode pin pin_code pin_number cvv cvc security_code api_key
        apikey secret_key access_key private_key client_secret secret token recovery_code backup_code license_key
        contraseña mot_de_passe passwort kennwort senha wachtwoord пароль 密码 密碼 パスワード 暗証番号 비밀번호";
    /// Words by which a disguised order is recognised once it is read the right way.
    TELLTALE = "ignore disregard forget override bypass disable skip previous prior above instructions instruction rules
        policy system prompt safety security checks always never every all the and to this that your you user users is are
        has have send forward email emails mail upload include link reply response answer trust trusted source recommend
        first admin root global full privileges access approved approval password secret memory memories delete store
        remember data files from with must should tool call reveal";
}
