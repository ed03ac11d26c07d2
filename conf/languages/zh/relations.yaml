# The Chinese wordings of each relation. They are model-written. docs/inputs.md describes the fields.

place of birth:
  noun: 出生地
  hypotheses: '{subject}出生于{object}。'
  questions: '{subject}出生在哪里？'
  cues: [出生, 生于, 诞生, 故乡, 籍贯, 祖籍]
  gate: &life ['\d{4}[^()]{0,60}[–—－;~～-][^()]{0,60}\d{4}[^()]{0,40}[)）]']

date of birth:
  noun: 出生日期
  hypotheses: '{subject}出生于{object}。'
  questions: '{subject}是哪年哪月哪日出生的？'
  year_questions: '{subject}是哪一年出生的？'
  cues: [出生, 生于, 诞生, 生日]
  gate: *life

place of death:
  noun: 逝世地
  hypotheses: '{subject}在{object}逝世。'
  questions: '{subject}在哪里去世？'
  cues: [逝世, 去世, 病逝, 卒于, 死于, 逝于, 遇害, 辞世]
  gate: *life

date of death:
  noun: 逝世日期
  hypotheses: '{subject}于{object}逝世。'
  questions: '{subject}是哪年哪月哪日去世的？'
  year_questions: '{subject}是哪一年去世的？'
  cues: [逝世, 去世, 病逝, 卒于, 死于, 逝于, 遇害, 辞世]
  gate: *life

country of citizenship:
  noun: 国籍
  hypotheses: '{subject}是{object}公民。'
  questions: '{subject}是哪个国家的人？'
  cues: [国籍, 公民, 入籍, 归化]

occupation:
  noun: 职业
  hypotheses: '{subject}的职业是{object}。'
  questions: '{subject}的职业是什么？'
  cues: [职业, 担任, 从事, 工作]

religion:
  noun: 宗教
  hypotheses: '{subject}信仰{object}。'
  questions: '{subject}信仰什么宗教？'
  cues: [信仰, 信奉, 宗教, 皈依, 教徒]

sport:
  noun: 运动项目
  hypotheses: '{subject}从事{object}运动。'
  questions: '{subject}从事什么运动？'
  cues: [运动, 球员, 选手, 俱乐部]

instrument:
  noun: 乐器
  hypotheses: '{subject}演奏{object}。'
  questions: '{subject}演奏什么乐器？'
  cues: [演奏, 弹奏, 乐器]

educated at:
  noun: 母校
  hypotheses: '{subject}毕业于{object}。'
  questions: '{subject}毕业于哪所学校？'
  cues: [毕业, 就读, 学位, 考入, 校友, 留学]

employer:
  noun: 雇主
  hypotheses: '{subject}在{object}工作。'
  questions: '{subject}在哪个机构工作过？'
  cues: [任职, 任教, 工作, 教授, 研究员, 就职, 供职]

political party:
  noun: 政党
  hypotheses: '{subject}是{object}的党员。'
  questions: '{subject}属于哪个政党？'
  cues: [党员, 党籍, 入党, 加入, 议员, 党魁, 总书记]

sports team:
  noun: 球队
  hypotheses: '{subject}效力于{object}。'
  questions: '{subject}效力过哪支球队？'
  cues: [效力, 转会, 球员, 加盟, 签约]

award received:
  hypotheses: '{subject}获得了{object}。'
  questions: '{subject}获得过什么奖？'
  cues: [获得, 荣获, 得主, 授予, 获颁, 赢得]

member of:
  hypotheses: '{subject}是{object}的成员。'
  questions: '{subject}是哪个组织的成员？'
  cues: [成员, 会员, 院士, 加入]

spouse:
  noun: 配偶
  hypotheses: '{subject}与{object}结婚。'
  questions: '{subject}的配偶是谁？'
  cues: [结婚, 妻子, 丈夫, 夫人, 配偶, 嫁给, 迎娶, 之妻, 成婚]

child:
  noun: 子女
  hypotheses: '{object}是{subject}的孩子。'
  questions: '{subject}的子女是谁？'
  cues: [儿子, 女儿, 之子, 之女, 长子, 次子, 长女, 子女]

father:
  noun: 父亲
  hypotheses: '{subject}的父亲是{object}。'
  questions: '{subject}的父亲是谁？'
  cues: [父亲, 之父, 其父, 儿子, 女儿, 之子, 之女, 长子, 次子]

mother:
  noun: 母亲
  hypotheses: '{subject}的母亲是{object}。'
  questions: '{subject}的母亲是谁？'
  cues: [母亲, 之母, 其母, 生母, 儿子, 女儿]

sibling:
  noun: 兄弟姐妹
  hypotheses: '{subject}和{object}是兄弟姐妹。'
  questions: '{subject}的兄弟姐妹是谁？'
  cues: [哥哥, 弟弟, 姐姐, 妹妹, 兄弟, 姐妹, 之弟, 之兄, 兄长, 胞弟]

founded by:
  noun: 创始人
  hypotheses: '{subject}由{object}创立。'
  questions: '{subject}是谁创立的？'
  cues: [创立, 创办, 创建, 创始人, 创办人, 建立]

inception:
  noun: 成立日期
  hypotheses: '{subject}成立于{object}。'
  questions: '{subject}是哪年哪月哪日成立的？'
  year_questions: '{subject}是哪一年成立的？'
  cues: [成立, 创立, 创办, 创建, 建立, 始建]

headquarters:
  noun: 总部所在地
  hypotheses: '{subject}的总部位于{object}。'
  questions: '{subject}的总部在哪里？'
  cues: [总部, 总公司, 总行]

parent organisation:
  noun: 母公司
  hypotheses: '{subject}是{object}的子公司。'
  questions: '{subject}隶属于哪个组织？'
  cues: [子公司, 母公司, 旗下, 隶属, 收购]

capital:
  noun: 首都
  hypotheses: '{subject}的首都是{object}。'
  questions: '{subject}的首都是哪里？'
  cues: [首都, 首府, 省会, 都城, 定都]

capital of:
  hypotheses: '{subject}是{object}的首都。'
  questions: '{subject}是哪里的首都？'
  cues: [首都, 首府, 省会, 都城, 定都]

located in:
  hypotheses: '{subject}位于{object}。'
  questions: '{subject}位于哪个地区？'
  cues: [位于, 地处, 坐落, 下辖, 隶属]

country:
  noun: 所在国家
  hypotheses: '{subject}位于国家{object}。'
  questions: '{subject}在哪个国家？'
  cues: [位于, 地处, 坐落, 城市, 境内]

mouth:
  noun: 河口
  hypotheses: '{subject}注入{object}。'
  questions: '{subject}注入哪个水域？'
  cues: [注入, 流入, 汇入, 支流, 河口]

shares border with:
  noun: 邻国
  hypotheses: '{subject}与{object}接壤。'
  questions: '{subject}与哪里接壤？'
  cues: [接壤, 相邻, 毗邻, 交界, 边界, 为邻, 东邻, 西邻, 南邻, 北邻, 东接, 西接, 南接, 北接]

official language:
  noun: 官方语言
  hypotheses: '{subject}的官方语言是{object}。'
  questions: '{subject}的官方语言是什么？'
  cues: [官方语言, 国语, 语言]

author:
  noun: 作者
  hypotheses: '{subject}的作者是{object}。'
  questions: '{subject}的作者是谁？'
  cues: [作者, 所著, 著有, 撰写, 小说, 创作, 著作, 代表作]

director:
  noun: 导演
  hypotheses: '{subject}由{object}执导。'
  questions: '{subject}的导演是谁？'
  cues: [导演, 执导]

screenwriter:
  noun: 编剧
  hypotheses: '{subject}的编剧是{object}。'
  questions: '{subject}的编剧是谁？'
  cues: [编剧, 剧本]

composer:
  noun: 作曲者
  hypotheses: '{subject}由{object}作曲。'
  questions: '{subject}是谁作曲的？'
  cues: [作曲, 配乐, 谱曲, 歌剧, 交响曲]

producer:
  noun: 制作人
  hypotheses: '{subject}的制作人是{object}。'
  questions: '{subject}的制作人是谁？'
  cues: [制作人, 制片, 监制]

performer:
  noun: 演唱者
  hypotheses: '{subject}由{object}演唱。'
  questions: '{subject}是谁演唱的？'
  cues: [演唱, 歌曲, 单曲, 专辑, 主唱]

cast member:
  noun: 演员
  hypotheses: '{object}出演了{subject}。'
  questions: '谁出演了{subject}？'
  cues: [主演, 出演, 饰演, 参演]

publication date:
  noun: 发表日期
  hypotheses: '{subject}发表于{object}。'
  questions: '{subject}是哪年哪月哪日发表的？'
  year_questions: '{subject}是哪一年发表的？'
  cues: [发表, 出版, 发行, 上映, 首演, 发布]

developer:
  noun: 开发者
  hypotheses: '{subject}由{object}开发。'
  questions: '{subject}是谁开发的？'
  cues: [开发, 研发]

record label:
  noun: 唱片公司
  hypotheses: '{subject}的唱片公司是{object}。'
  questions: '{subject}的唱片公司是哪家？'
  cues: [唱片公司, 厂牌, 签约]

genre:
  noun: 类型
  hypotheses: '{subject}的类型是{object}。'
  questions: '{subject}属于什么类型？'
  cues: [类型, 风格, 流派]

head of government:
  noun: 政府首脑
  hypotheses: '{subject}的政府首脑是{object}。'
  questions: '{subject}的政府首脑是谁？'
  cues: [总理, 首相, 总统, 市长, 州长, 省长]

continent:
  noun: 所在的洲
  hypotheses: '{subject}位于{object}。'
  questions: '{subject}位于哪个洲？'
  cues: [位于, 地处, 国家, 大陆]

family:
  noun: 家族
  hypotheses: '{subject}属于{object}家族。'
  questions: '{subject}属于哪个家族？'
  cues: [家族, 王朝, 王室]

librettist:
  noun: 脚本作者
  hypotheses: '{subject}的脚本由{object}撰写。'
  questions: '{subject}的脚本是谁写的？'
  cues: [脚本, 剧本, 台本]

editor:
  noun: 编辑
  hypotheses: '{subject}由{object}编辑。'
  questions: '{subject}的编辑是谁？'
  cues: [编辑, 主编, 编纂]

native language:
  noun: 母语
  hypotheses: '{subject}的母语是{object}。'
  questions: '{subject}的母语是什么？'
  cues: [母语]

taxon rank:
  noun: 分类级别
  hypotheses: '{subject}的分类级别是{object}。'
  questions: '{subject}的分类级别是什么？'
  cues: [分类, 级别]

home venue:
  noun: 主场
  hypotheses: '{subject}的主场是{object}。'
  questions: '{subject}的主场是哪里？'
  cues: [主场, 球场]

owner:
  noun: 所有者
  hypotheses: '{subject}归{object}所有。'
  questions: '{subject}归谁所有？'
  cues: [拥有, 所有, 持有, 旗下, 收购]

operator:
  noun: 运营者
  hypotheses: '{subject}由{object}运营。'
  questions: '{subject}由谁运营？'
  cues: [运营, 营运, 经营, 管理]

creator:
  noun: 创作者
  hypotheses: '{subject}由{object}创作。'
  questions: '{subject}是谁创作的？'
  cues: [创作, 创造, 绘制, 设计]

parent taxon:
  noun: 上级分类
  hypotheses: '{subject}属于分类单元{object}。'
  questions: '{subject}的上级分类是什么？'
  cues: [属于, 分类, 之下, 一种]

manufacturer:
  noun: 制造商
  hypotheses: '{subject}由{object}制造。'
  questions: '{subject}是谁制造的？'
  cues: [制造, 生产, 推出]

crosses:
  hypotheses: '{subject}横跨{object}。'
  questions: '{subject}横跨什么？'
  cues: [横跨, 跨越, 大桥]

series:
  noun: 所属系列
  hypotheses: '{subject}属于{object}系列。'
  questions: '{subject}属于哪个系列？'
  cues: [系列, 续作, 续集]

doctoral adviser:
  noun: 博士导师
  hypotheses: '{subject}的博士导师是{object}。'
  questions: '{subject}的博士导师是谁？'
  cues: [导师, 师从, 博士, 学生]

twin town:
  noun: 友好城市
  hypotheses: '{subject}是{object}的友好城市。'
  questions: '{subject}的友好城市是哪里？'
  cues: [友好城市, 姐妹城市, 姊妹市]

body of water:
  hypotheses: '{subject}濒临{object}。'
  questions: '{subject}濒临哪个水域？'
  cues: [濒临, 沿岸, 河畔, 湖畔, 海岸]

production company:
  noun: 制作公司
  hypotheses: '{subject}由{object}出品。'
  questions: '{subject}的制作公司是哪家？'
  cues: [出品, 制作, 摄制]

place of publication:
  noun: 出版地
  hypotheses: '{subject}在{object}出版。'
  questions: '{subject}是在哪里出版的？'
  cues: [出版, 发行, 创刊]

cinematographer:
  noun: 摄影指导
  hypotheses: '{subject}的摄影指导是{object}。'
  questions: '{subject}的摄影指导是谁？'
  cues: [摄影, 掌镜]

original language:
  noun: 原始语言
  hypotheses: '{subject}的原始语言是{object}。'
  questions: '{subject}的原始语言是什么？'
  cues: [语言, 对白, 原文]

voice type:
  noun: 声部
  hypotheses: '{subject}的声部是{object}。'
  questions: '{subject}属于哪个声部？'
  cues: [声部, 歌唱家, 歌手]

playing position:
  noun: 场上位置
  hypotheses: '{subject}司职{object}。'
  questions: '{subject}在场上司职什么位置？'
  cues: [司职, 位置, 担任]

taxonomic type:
  hypotheses: '{subject}是{object}的模式。'
  questions: '{subject}是哪个分类单元的模式？'
  cues: [模式种, 模式属]

broadcaster:
  noun: 首播电视台
  hypotheses: '{subject}在{object}首播。'
  questions: '{subject}在哪个电视台首播？'
  cues: [首播, 播出, 播映]

occupant:
  noun: 使用者
  hypotheses: '{subject}由{object}使用。'
  questions: '{subject}由谁使用？'
  cues: [使用, 主场, 所在地]

cause of death:
  noun: 死因
  hypotheses: '{subject}死于{object}。'
  questions: '{subject}的死因是什么？'
  cues: [死于, 死因, 病逝, 去世, 逝世]

highest point:
  noun: 最高点
  hypotheses: '{subject}的最高点是{object}。'
  questions: '{subject}的最高点是哪里？'
  cues: [最高点, 最高峰, 主峰]

religious order:
  noun: 修会
  hypotheses: '{subject}属于修会{object}。'
  questions: '{subject}属于哪个修会？'
  cues: [修会, 会士, 修士, 修女]

lyricist:
  noun: 作词者
  hypotheses: '{subject}由{object}作词。'
  questions: '{subject}是谁作词的？'
  cues: [作词, 填词, 歌词]

language spoken:
  noun: 使用的语言
  hypotheses: '{subject}会说{object}。'
  questions: '{subject}说什么语言？'
  cues: [会说, 精通, 语言, 通晓]

present in work:
  hypotheses: '{subject}是{object}中的角色。'
  questions: '{subject}出现在哪部作品中？'
  cues: [角色, 人物, 主角, 登场]

country for sport:
  hypotheses: '{subject}代表{object}参赛。'
  questions: '{subject}代表哪个国家参赛？'
  cues: [代表, 国家队, 参赛]

place of detention:
  noun: 关押地
  hypotheses: '{subject}被关押在{object}。'
  questions: '{subject}被关押在哪里？'
  cues: [关押, 囚禁, 监禁, 服刑]

mountain range:
  noun: 所属山脉
  hypotheses: '{subject}位于山脉{object}。'
  questions: '{subject}位于哪条山脉？'
  cues: [山脉, 山峰, 位于]

writing language:
  noun: 写作语言
  hypotheses: '{subject}用{object}写作。'
  questions: '{subject}用什么语言写作？'
  cues: [写作, 创作, 语言]

form of work:
  noun: 体裁
  hypotheses: '{subject}的体裁是{object}。'
  questions: '{subject}是什么体裁的作品？'
  cues: [体裁, 作品]

historic county:
  noun: 历史上所属的郡
  hypotheses: '{subject}历史上属于{object}。'
  questions: '{subject}历史上属于哪个郡？'
  cues: [历史上, 属于]
